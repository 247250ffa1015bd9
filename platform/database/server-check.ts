import type { Queryable } from "./database.js";

const requirements = [
  { holds: "current_setting('server_encoding') = 'UTF8'", otherwise: "its encoding is not UTF8" },
  {
    // The gate takes a lock and then reads, and only at this level does the read see what committed meanwhile.
    holds: "current_setting('default_transaction_isolation') = 'read committed'",
    otherwise: "default_transaction_isolation is not 'read committed'",
  },
  { holds: "current_setting('fsync') = 'on'", otherwise: "fsync is off, so a crash could lose a start" },
  {
    holds: "current_setting('synchronous_commit') <> 'off'",
    otherwise: "synchronous_commit is off, so a crash could lose a start",
  },
  { holds: "NOT pg_is_in_recovery()", otherwise: "it is a standby, and only the primary is up to date" },
] as const;

export const waitsForStandby =
  "current_setting('synchronous_standby_names') <> '' AND current_setting('synchronous_commit') NOT IN ('off', 'local')";

const standbyRequirement = {
  holds: waitsForStandby,
  otherwise: "its commits wait for no standby, which --synchronous-standby demands",
};

/** Waiting will not mend it. */
export class UnfitServerError extends Error {}

/** Rejects a server on which the promises would not hold. */
export async function checkServer(server: Queryable, synchronousStandby = false): Promise<void> {
  const demanded = synchronousStandby ? [...requirements, standbyRequirement] : requirements;
  const [row] = await server.query<{ held: boolean[] }>(
    `SELECT ARRAY[${demanded.map(({ holds }) => holds).join(", ")}] AS held`,
  );
  const faults = demanded.filter((_, index) => !row?.held[index]).map(({ otherwise }) => otherwise);
  if (faults.length > 0) throw new UnfitServerError(`Onceward can't use this database: ${faults.join("; ")}.`);
}
