export type Json = null | boolean | number | string | readonly Json[] | JsonObject;

export interface JsonObject {
  readonly [member: string]: Json;
}

export const isJsonObject = (value: unknown): value is JsonObject =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** What is wrong with a document, and where, as a JSON Pointer. */
export interface Problem {
  readonly pointer: string;
  readonly message: string;
}

const describedLengthMax = 1024;

const clip = (text: string): string =>
  text.length > describedLengthMax ? `${text.slice(0, describedLengthMax).toWellFormed()}…` : text;

/** Short whatever the document's names are, because it travels in batches that other calls share. */
export const describeProblem = ({ pointer, message }: Problem): string =>
  pointer === "" ? clip(message) : `at ${clip(pointer)}: ${clip(message)}`;
