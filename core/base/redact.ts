import type { Json } from "../json/value.js";

const redacted = "[redacted]";
/** An echo can be escaped more than once, as in a URL inside JSON inside a JSON string. */
const escapeLayersMax = 3;

const fromHex = (digits: string): string => String.fromCharCode(parseInt(digits, 16));

// Secrets travel in headers, so they are ASCII, and no decoder here needs more.
const decoders: readonly ((text: string) => string)[] = [
  (text) => text.replace(/%([0-7][0-9a-f])/gi, (_, digits: string) => fromHex(digits)),
  (text) =>
    text.replace(/\\(?:u([0-9a-f]{4})|(["\\/]))/gi, (_, digits: string, char?: string) => char ?? fromHex(digits)),
];

/** Servers change the case of some text, and forms write a space as a plus. */
const fold = (text: string): string => text.toLowerCase().replaceAll("+", " ");

function reveals(text: string, foldedSecrets: readonly string[], layersLeft: number): boolean {
  const folded = fold(text);
  if (foldedSecrets.some((secret) => folded.includes(secret))) return true;
  if (layersLeft === 0) return false;
  return decoders.some((decode) => {
    const decoded = decode(text);
    return decoded !== text && reveals(decoded, foldedSecrets, layersLeft - 1);
  });
}

/** Cuts each secret out of a text. A text that holds one in an escaped form is withheld whole. */
export function createRedactor(secrets: readonly string[]): (text: string) => string {
  // Cutting a short secret out of a longer one would leave the rest of the longer one.
  const longestFirst = secrets.toSorted((one, other) => other.length - one.length);
  const folded = secrets.map(fold);
  const lengthMin = longestFirst.at(-1)?.length ?? Infinity;
  return (text) => {
    if (text.length < lengthMin) return text;
    const cut = longestFirst.reduce((rest, secret) => rest.replaceAll(secret, redacted), text);
    return reveals(cut, folded, escapeLayersMax) ? redacted : cut;
  };
}

/** Redacts every string, name and number of a value. */
export function redactJson(value: Json, redact: (text: string) => string): Json {
  if (typeof value === "string") return redact(value);
  if (typeof value === "number") return redact(String(value)) === String(value) ? value : redacted;
  if (typeof value === "boolean" || value === null) return value;
  if (Array.isArray(value)) return value.map((item: Json) => redactJson(item, redact));
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [redact(name), redactJson(item, redact)]));
}
