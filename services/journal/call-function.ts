import type { Database } from "../../platform/database/database.js";

/** Runs one of the SQL functions of the journal's schema, and gives its result. */
export async function callFunction<T>(database: Database, name: string, ...values: unknown[]): Promise<T> {
  const text = `SELECT journal.${name}(${values.map((_, at) => `$${at + 1}`).join()}) AS result`;
  const [row] = await database.query<{ result: T }>({ name: `journal.${name}`, text }, values);
  return (row as { result: T }).result;
}
