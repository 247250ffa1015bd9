/** Half of what a client reads in one message, which leaves room for the members that are not counted. */
const pageBytesMax = 4 * 1024 * 1024;

/** The first items, up to the one whose text fills a page. */
export function firstPage<T>(items: readonly T[], textOf: (item: T) => string): T[] {
  let bytes = 0;
  const last = items.findIndex((item) => (bytes += Buffer.byteLength(textOf(item))) >= pageBytesMax);
  return items.slice(0, last === -1 ? items.length : last + 1);
}
