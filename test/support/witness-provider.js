// The process behind witness.ts. It is JavaScript on the compiled SDK, because tests start it hundreds of times.
//
// An input may name a step to take `before` the effect, `during` it (ahead of any commit) and `after` it: a number of
// milliseconds to pause, or one of `steps`. The output is `{ row }`, or with a payments API the charge.
import { subscribe } from "node:diagnostics_channel";
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { openLedger, serveProvider } from "onceward/provider";
import pg from "pg";

const [folder, port] = process.argv.slice(2);
const settings = JSON.parse(readFileSync(join(folder, "settings.json"), "utf8"));
const { credentials, summary, databaseUrl, paymentsUrl } = settings;

const pool = new pg.Pool({ connectionString: databaseUrl }).on("error", () => undefined);
const direct = { query: async (text, values) => (await pool.query(text, values)).rows };
const ledger = settings.ledger ? await openLedger(pool) : undefined;
const payments = paymentsUrl && (await (await import("tsx/esm/api")).tsImport("./payments-api.ts", import.meta.url));

const sockets = new Set();
subscribe("net.server.socket", ({ socket }) => sockets.add(socket.on("close", () => sockets.delete(socket))));

const steps = {
  die: () => process.kill(process.pid, "SIGKILL"),
  throw: () => Promise.reject(new Error("the witness was told to fail")),
  "hang-up": () => sockets.forEach((socket) => socket.destroy()),
  async wait({ invocationId }) {
    while (!existsSync(join(folder, encodeURIComponent(invocationId)))) await sleep(20);
  },
};

const take = (step, call) => (typeof step === "number" ? sleep(step) : steps[step]?.(call));

function witnessed(effect) {
  const handler = async (input, call) => {
    appendFileSync(join(folder, "dispatches"), `${call.invocationId}\n`);
    await take(input.before, call);
    const output = await effect(input, call);
    await take(input.after, call);
    return output;
  };
  return Object.assign(handler, { recovery: effect.recovery });
}

async function insertRow(input, sql, call) {
  const [row] = await sql.query("INSERT INTO effects (invocation_id) VALUES ($1) RETURNING id AS row", [
    call.invocationId,
  ]);
  await take(input.during, call);
  return row;
}

async function deleteRows(invocationId) {
  await direct.query("DELETE FROM effects WHERE invocation_id = $1", [invocationId]);
  return {};
}

async function postCharge(input, call) {
  const charge = await payments.postCharge(paymentsUrl, call.invocationId, { amount: 1, ...input }, call.signal);
  await take(input.during, call);
  return charge;
}

const plainRow = (input, call) => insertRow(input, direct, call);
const transactional = witnessed(ledger?.transactional(insertRow) ?? plainRow);
const charge = payments ? postCharge : plainRow;
const lookup = payments && ((call, signal) => payments.findCharge(paymentsUrl, call.invocationId, signal));

await serveProvider(
  {
    look: witnessed(() => ({})),
    hold: { execute: witnessed(plainRow), dispose: { scratch: (call) => deleteRows(call.invocationId) } },
    book: transactional,
    reserve: { execute: transactional, compensate: { release: (input) => deleteRows(input["invocation/id"]) } },
    charge: witnessed(ledger?.external(charge, { lookup }) ?? charge),
  },
  { credentials, package: summary, listen: `127.0.0.1:${port}` },
);
process.stdout.write("ready\n");
