/** They steer the connection or frame the message. A range could also cut an echoed secret into pieces. */
const hostOwned = new Set([
  "accept-encoding",
  "connection",
  "content-encoding",
  "content-length",
  "expect",
  "host",
  "http2-settings",
  "keep-alive",
  "range",
  "te",
  "trailer",
  "transfer-encoding",
  "upgrade",
]);

/** Why a package may not send a header of this name, if it may not. */
export function headerNameFault(name: string): string | undefined {
  if (!/^[A-Za-z0-9][\w.-]{0,127}$/.test(name)) return "a header's name is 1 to 128 letters, digits, _, . and -";
  const lowered = name.toLowerCase();
  return hostOwned.has(lowered) || lowered.startsWith("proxy-")
    ? `only the host sets the ${lowered} header`
    : undefined;
}

export const isHeaderValue = (text: string): boolean => !/[^\t -~]/.test(text);
