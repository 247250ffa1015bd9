// Random text almost never gets past a parser's first check, so these start from something sound and change one part.
import fc from "fast-check";
import { parseJson } from "../../core/json/parse.js";

/** The same cases on every run. A predicate that throws has failed. */
export const holds = <T>(cases: fc.Arbitrary<T>, predicate: (value: T) => boolean | void, numRuns = 250) =>
  fc.assert(fc.property(cases, predicate), { seed: 7, numRuns, endOnFailure: true });

const pieces = fc.oneof(
  fc.constantFrom(
    ...'"\\{}[],:.-+/@#?%=~ \t\r\n\0'.split(""),
    "",
    "..",
    "\ud83d",
    "\\ud83d",
    "\ufeff",
    "1e999",
    "__proto__",
  ),
  fc.string({ maxLength: 2 }),
  fc.string({ unit: "binary", maxLength: 2 }),
);

export const damagedText = (sound: string) =>
  fc
    .tuple(fc.nat(sound.length), fc.nat(3), pieces, fc.constantFrom(1, 1, 1, 2, 5000))
    .map(([at, cut, piece, copies]) => sound.slice(0, at) + piece.repeat(copies) + sound.slice(at + cut));

type Path = readonly string[];

function partsOf(value: any, path: Path = []): [Path, unknown][] {
  const inner = typeof value === "object" && value !== null ? Object.entries(value) : [];
  return [[path, value], ...inner.flatMap(([name, part]) => partsOf(part, [...path, name]))];
}

/** `undefined` takes the part out. */
function replaced(value: any, [step, ...rest]: Path, part: unknown): unknown {
  if (step === undefined) return part;
  const entries = Object.entries(value)
    .map(([name, own]) => [name, name === step ? replaced(own, rest, part) : own])
    .filter(([, own]) => own !== undefined);
  return Array.isArray(value) ? entries.map(([, own]) => own) : Object.fromEntries(entries);
}

const oddValues = [
  undefined,
  null,
  true,
  -1,
  0.5,
  2 ** 53,
  "",
  "constructor",
  "__proto__",
  [],
  [[]],
  {},
  { toString: 1 },
];

/** Values that the strict parser could have given, one change away from a sound one. */
export function damagedValue(sound: unknown): fc.Arbitrary<any> {
  const parts = partsOf(JSON.parse(JSON.stringify(sound)));
  const changesOf = (part: unknown) =>
    fc.oneof(
      fc.constantFrom<unknown>(...oddValues),
      fc.constantFrom(...parts.map(([, other]) => other)),
      typeof part === "string" ? damagedText(part) : fc.jsonValue({ maxDepth: 2 }),
      fc
        .constantFrom("extra", "__proto__", "constructor")
        .map((name) =>
          Array.isArray(part) ? [...part, ...part] : { ...(typeof part === "object" && part), [name]: {} },
        ),
    );
  return fc
    .constantFrom(...parts)
    .chain(([path, part]) => changesOf(part).map((change) => replaced(parts[0]![1], path, change) ?? null))
    .map((value) => parseJson(JSON.stringify(value)))
    .map((parsed) => (parsed.ok ? parsed.value : null));
}

export const textsLike = (sound: unknown) =>
  fc.oneof(
    damagedText(JSON.stringify(sound)),
    damagedValue(sound).map((value) => JSON.stringify(value)),
  );
