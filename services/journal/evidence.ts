import type { Queryable } from "../../platform/database/database.js";

const evidencePageBytes = 1024 * 1024;

/** As an array, every quote would be escaped and unescaped. JSON text never holds the control character that parts them. */
export async function appendEvidence(database: Queryable, lines: Record<string, string>, nowMs: number): Promise<void> {
  const text = "SELECT journal.append_evidence($1, $2, string_to_array($3, chr(30)))";
  const values = [nowMs, Object.keys(lines), Object.values(lines).join("\x1e")];
  await database.query({ name: "journal.append_evidence", text }, values);
}

export async function readEvidence(database: Queryable, after: number): Promise<{ lines: string; cursor: number }> {
  const rows = await database.query<{ ordinal: number; lines: string }>(
    `SELECT ordinal, lines FROM (
       SELECT ordinal, lines, sum(octet_length(lines)) OVER (ORDER BY ordinal) - octet_length(lines) AS before
       FROM journal.evidence WHERE ordinal > $1 ORDER BY ordinal LIMIT 1000) page
     WHERE before < ${evidencePageBytes} ORDER BY ordinal`,
    [after],
  );
  return { lines: rows.map(({ lines }) => lines).join(""), cursor: rows.at(-1)?.ordinal ?? after };
}
