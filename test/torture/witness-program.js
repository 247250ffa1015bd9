// The process behind witness.ts. It runs whatever it is sent, as often as it is sent, and writes each deed down first.
import { randomInt } from "node:crypto";
import { existsSync, openSync, readFileSync, writeSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { openLedger, serveProvider } from "onceward/provider";
import pg from "pg";

const [folder, port] = process.argv.slice(2);
const { credentials, summary, databaseUrl } = JSON.parse(readFileSync(join(folder, "settings.json"), "utf8"));
const deeds = openSync(join(folder, "deeds"), "a");
const ledger = await openLedger(new pg.Pool({ connectionString: databaseUrl }).on("error", () => undefined));

const lineOf = (kind, { call, input = 0 }, { requestDigest }, receipt = 0) =>
  `${call} ${kind} ${input} ${requestDigest.slice(-6)} ${receipt} ${globalThis.trueNow()}\n`;
const write = (...deed) => void writeSync(deeds, lineOf(...deed));
const numbered = (invocationId) => ({ call: Number(/\d+/.exec(invocationId)) });
const newReceipt = () => randomInt(1, 2 ** 31);

async function perform(input, call, act) {
  const { script } = input;
  if (script === "fail-before" || script === "mislead") throw new Error("told to fail");
  if (script === "slow") await sleep(150);
  while (script === "wait" && !existsSync(join(folder, `release-${input.call}`))) await sleep(20);
  const receipt = call.prepared?.receipt ?? newReceipt();
  await act(receipt);
  return { receipt: script === "break-contract" ? "broken" : receipt };
}

/** It notes the dispatch ahead of the ledger, which would hide a second one. */
function witnessed(effect) {
  const handler = async (input, call) => {
    write("dispatch", input, call);
    const output = await effect(input, call);
    if (input.script === "fail-after") throw new Error("told to fail");
    return output;
  };
  return Object.assign(handler, { recovery: effect.recovery });
}

const written = (kind) =>
  witnessed((input, call) => perform(input, call, (receipt) => write(kind, input, call, receipt)));

const book = witnessed(
  ledger.transactional((input, sql, call) =>
    perform(input, call, (receipt) =>
      sql.query("INSERT INTO deeds VALUES ($1)", [lineOf("effect", input, call, receipt)]),
    ),
  ),
);

// Asked about a call whose id says so, it answers with evidence that some other call was committed.
const find = ledger.records.find.bind(ledger.records);
ledger.records.find = async (call) => {
  const finding = await find(call);
  if (!finding || !call.invocationId.endsWith(".mislead")) return finding;
  return { state: "committed", binding: { ...finding.binding, invocationId: "package-invocation:another" } };
};

const order = { prepare: () => ({ receipt: newReceipt() }), commit: written("effect") };

function dispose(call) {
  write("dispose", numbered(call.invocationId), call);
}

function release(input, call) {
  write("compensate", numbered(input["invocation/id"]), call);
  return {};
}

await serveProvider(
  {
    look: written("read"),
    hold: { execute: written("effect"), dispose: { scratch: dispose } },
    book,
    reserve: { execute: written("effect"), compensate: { release } },
    charge: written("effect"),
    mail: written("effect"),
    order,
  },
  { credentials, package: summary, listen: `127.0.0.1:${port}`, onError: () => undefined },
);
process.stdout.write("ready\n");
