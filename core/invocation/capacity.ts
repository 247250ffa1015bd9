const fullShare = 0.9;

export interface JournalUsage {
  readonly records: number;
  readonly recordsMax: number;
  readonly recordBytes: number;
  readonly recordBytesMax: number;
}

/** Whether the operator should be warned that the journal will soon answer busy. */
export const isNearlyFull = ({ records, recordsMax, recordBytes, recordBytesMax }: JournalUsage): boolean =>
  records >= fullShare * recordsMax || recordBytes >= fullShare * recordBytesMax;
