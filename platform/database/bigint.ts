/** Reads a `bigint` column, and never rounds one. */
export function parseBigint(text: string): number {
  const value = Number(text);
  if (!Number.isSafeInteger(value))
    throw new RangeError("A bigint column is too large for a number: select it as text.");
  return value;
}
