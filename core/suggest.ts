import { distance } from "fastest-levenshtein";

/** The end of an error about `name`, or nothing. Pass only names that the reader may know of. */
export function didYouMean(name: string, known: Iterable<string>): string {
  let editsMax = name.length < 4 ? 1 : 2;
  let nearest: string | undefined;
  for (const candidate of known) {
    if (candidate === name || Math.abs(candidate.length - name.length) > editsMax) continue;
    const edits = distance(name.toLowerCase(), candidate.toLowerCase());
    if (edits <= editsMax) [nearest, editsMax] = [candidate, edits - 1];
  }
  return nearest === undefined ? "" : `. Did you mean ${nearest}?`;
}
