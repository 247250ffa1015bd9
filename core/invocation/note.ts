const noteLengthMax = 4096;

/** Text from a provider or an operator must never be the reason that a write fails. */
export const toNote = (text: string): string => text.slice(0, noteLengthMax).toWellFormed().replaceAll("\0", "\uFFFD");
