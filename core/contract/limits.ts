/** Every bound on a contract. Each is a count and never a time, so all replicas and clients give the same answer. */
export const contractLimits = {
  memberBytesMax: 256 * 1024,
  listedMembersMax: 32,
  /** References from file to file, along the longest chain. */
  memberHopsMax: 8,
  subschemasMax: 1024,
  /** Entries of one `properties`, `anyOf`, `required` and the like. */
  keywordEntriesMax: 512,
  pointerCharsMax: 1024,
  /** Subschemas that apply to one and the same value: how deep they nest, and how many with every `$ref` followed. */
  inPlaceLevelsMax: 64,
  inPlaceSubschemasMax: 16_384,
  patternCharsMax: 4096,
  /** An instruction takes under 100 bytes, so one compiled pattern stays under 1 MiB. */
  patternInstructionsMax: 10_000,
  contractPatternInstructionsMax: 30_000,
  /** For turning all of a contract's patterns into tables. Those left over are matched the slow way. */
  tabulationStepsMax: 300_000,
  /** For checking one value. A step is some 10 ns of work. */
  checkStepsMax: 8_000_000,
  checkLevelsMax: 1024,
} as const;
