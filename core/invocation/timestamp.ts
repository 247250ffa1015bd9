const shape = /^\d{4}-\d\d-\d\d[Tt](?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d{1,14})?(?:[Zz]|[+-]\d\d:\d\d)$/;

/** The milliseconds of an RFC 3339 time, or undefined. `Date.parse` alone takes other forms, and February 30. */
export function parseTimestamp(text: string): number | undefined {
  const timeMs = shape.test(text) ? Date.parse(text) : Number.NaN;
  if (Number.isNaN(timeMs)) return undefined;
  const day = Number(text.slice(8, 10));
  return day <= 28 || new Date(text.slice(0, 10)).getUTCDate() === day ? timeMs : undefined;
}
