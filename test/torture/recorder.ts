import { readFileSync } from "node:fs";
import { queryOnce } from "../support/postgres.js";
import { tagOf, type Entry, type History } from "./history.js";

/** A call's number is in its kept input if it has one, and otherwise in its id. */
export const callIn = (text: string) => Number(/\d+/.exec(text)?.[0]);

// Reading writes too, so the answer waits for the standby, and holds nothing that a failover could still take back.
const readDurably = `WITH counted AS (UPDATE torture.readings SET readings = readings + 1)
  SELECT id, at_ms, lines FROM torture.writes ORDER BY id`;

/** Gives the function that moves the journal's latest writes into the history. It may be called again if it fails. */
export async function startRecorder(databaseUrl: () => string, history: History) {
  await queryOnce(databaseUrl(), readFileSync(new URL("recorder.sql", import.meta.url), "utf8"));
  const undeleted = new Set<number>();
  /** By record, because a record that has ended drops its kept input. */
  const keptCalls = new Map<string, number>();

  function take(line: string, at: number) {
    const [name, record, state, request, output = ""] = line.split(" ");
    if (name!.startsWith("{")) keptCalls.set(record!, callIn(name!));
    history.entries.add({
      call: keptCalls.get(record!) ?? callIn(name!),
      record: Number(record),
      state: state as Entry["state"],
      request: tagOf(request!),
      output: tagOf(output),
      at,
    });
  }

  return async function readJournal() {
    for (const { id, at_ms, lines } of await queryOnce(databaseUrl(), readDurably)) {
      if (undeleted.has(id)) continue;
      undeleted.add(id);
      for (const line of lines.split("\n")) take(line, Number(at_ms) - history.beganAtMs);
    }
    await queryOnce(databaseUrl(), "DELETE FROM torture.writes WHERE id IN (SELECT unnest($1::integer[]))", [
      [...undeleted],
    ]);
    undeleted.clear();
  };
}
