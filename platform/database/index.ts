/// <reference types="node" preserve="true" />
import { createLogger } from "../log.js";
import type { Database } from "./database.js";
import { openEmbedded } from "./embedded.js";
import { openPostgres } from "./postgres.js";

export type { Database, Queryable } from "./database.js";

/** The entry point `onceward/database`, for providers: Postgres at a URL, or the embedded database in a folder. */
export function openDatabase(where: { readonly url: string } | { readonly folder: string }): Promise<Database> {
  const log = createLogger("warn");
  return "url" in where ? openPostgres(where.url, { log }) : openEmbedded(where.folder, { log });
}
