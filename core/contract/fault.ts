import { describeProblem } from "../json/value.js";
import { fail, ok, type Result } from "../result.js";

export interface Place {
  /** The file's path, or empty where the caller knows it. */
  readonly member: string;
  readonly pointer: string;
}

export const describeAt = ({ member, pointer }: Place, message: string): string =>
  (member === "" ? "" : `${member}: `) + describeProblem({ pointer, message });

export const below = ({ member, pointer }: Place, keyword: string): Place => ({
  member,
  pointer: `${pointer}/${keyword}`,
});

/** Unwinds a walk over a schema. It never leaves this folder: `catchFault` turns it into a value. */
export class SchemaFault extends Error {
  constructor(place: Place, message: string) {
    super(describeAt(place, message));
  }
}

export function catchFault<T>(walk: () => T): Result<T> {
  try {
    return ok(walk());
  } catch (error) {
    if (error instanceof SchemaFault) return fail(error.message);
    throw error;
  }
}
