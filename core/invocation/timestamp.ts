const shape = /^(\d{4})-(\d\d)-(\d\d)[Tt](?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d{1,14})?(?:[Zz]|[+-]\d\d:\d\d)$/;

/** The milliseconds of an RFC 3339 time, or undefined. `Date.parse` alone takes other forms, and February 30. */
export function parseTimestamp(text: string): number | undefined {
  const [, year, month, day] = shape.exec(text) ?? [];
  if (day === undefined) return undefined;
  if (Number(day) > 28 && new Date(Date.UTC(Number(year), Number(month) - 1, Number(day))).getUTCDate() < 28) {
    return undefined;
  }
  const timeMs = Date.parse(text);
  return Number.isNaN(timeMs) ? undefined : timeMs;
}
