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

export const describeProblem = ({ pointer, message }: Problem): string =>
  pointer === "" ? message : `at ${pointer}: ${message}`;
