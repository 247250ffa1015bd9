import { setTimeout as sleep } from "node:timers/promises";
import type { ServiceName } from "../../core/identity/service.js";
import { bothNamesOf, type Config } from "../../platform/config.js";
import type { Database } from "../../platform/database/database.js";
import { openEmbedded } from "../../platform/database/embedded.js";
import { NotMigratedError } from "../../platform/database/migrate.js";
import { openPostgres } from "../../platform/database/postgres.js";
import { UnfitServerError } from "../../platform/database/server-check.js";
import type { Logger } from "../../platform/log.js";
import { repeat, type Repeating } from "../../platform/repeat.js";
import { messageOf } from "../../wire/rpc/error.js";

interface LinkOptions {
  readonly services: readonly ServiceName[];
  readonly config: Config;
  readonly embeddedFolder: string;
  readonly log: Logger;
}

const retryMs = 500;
const probeIntervalMs = 1000;
const probe = { text: "SELECT 1", waitMsMax: 3000, readsNoRows: true };

/** Tries for as long as the error is one that `passes`. Each new cause is logged once. */
async function patiently<T>(work: () => Promise<T>, passes: (error: unknown) => boolean, log: Logger): Promise<T> {
  for (let logged = ""; ; await sleep(retryMs)) {
    try {
      return await work();
    } catch (error) {
      if (!passes(error)) throw error;
      if (logged !== messageOf(error)) log.warn({ cause: (logged = messageOf(error)) }, "waiting for the database");
    }
  }
}

export const whenMigrated = <T>(start: () => Promise<T>, log: Logger): Promise<T> =>
  patiently(start, (error) => error instanceof NotMigratedError, log);

/** A process's one database, opened when a service first asks for it. */
export class DatabaseLink {
  readonly #options: LinkOptions;
  #opening: Promise<Database> | undefined;
  #probing: Repeating | undefined;

  constructor(options: LinkOptions) {
    this.#options = options;
  }

  open(): Promise<Database> {
    return (this.#opening ??= this.#connect());
  }

  whyUnready(): string | undefined {
    return this.#probing?.isFailing() ? "the database does not answer" : undefined;
  }

  async close(): Promise<void> {
    const database = await this.#opening?.catch(() => undefined);
    await Promise.all([this.#probing?.stop(), database?.close()]);
  }

  async #connect(): Promise<Database> {
    const { services, config, embeddedFolder, log } = this.#options;
    const { databaseUrl, preparedStatements, synchronousStandby } = config;
    const isAlone = services.length === 1;
    if (!databaseUrl) {
      if (isAlone) throw new Error(`a service on its own needs Postgres: set ${bothNamesOf("databaseUrl")}`);
      return openEmbedded(embeddedFolder, { log });
    }
    // A replica may start before Postgres does, or before its role exists. `up` has someone watching, and tells them.
    const database = await patiently(
      () => openPostgres(databaseUrl, { log, preparedStatements, synchronousStandby }),
      (error) => isAlone && !(error instanceof UnfitServerError),
      log,
    );
    this.#probing = repeat("reaching the database", probeIntervalMs, log, () =>
      database.query(probe).then(() => undefined),
    );
    return database;
  }
}
