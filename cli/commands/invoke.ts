import { buffer } from "node:stream/consumers";
import { parseJson } from "../../core/json/parse.js";
import { timeOrderedId } from "../../sdk/client/client.js";
import { JsonText, type CallResult, type Handle, type StatusResult } from "../../sdk/client/index.js";
import { asCaller, callerOptions, reachHostMs, type Caller, type CallerFlags } from "../caller.js";
import type { Definition } from "../command.js";
import { Failure, must } from "../failure.js";
import { causeOf, decodeText, readText } from "../files.js";
import { storedHandles, storeHandle } from "../handles.js";
import { parseJsonFile } from "../json-place.js";
import { option, timeOption } from "../options.js";
import { reportResult } from "../result-report.js";
import { note, showProgress } from "../terminal.js";

interface InvokeFlags extends CallerFlags {
  readonly input: string;
  readonly id?: string;
  readonly wait: number;
  readonly timeout?: number;
}

const exits = "Exits with 0 if it completed, 3 if refused, 4 if aborted or compensated, and 5 while that is not known.";

export const invoke: Definition<InvokeFlags> = {
  usage: "invoke <name>",
  about: `Call a capability. With the same --id it never runs twice. ${exits}`,
  example: "onceward invoke refund --input examples/refunds/input.json --id order-17",
  options: [
    option("--input <file>", "The input, as JSON. - reads standard input").makeOptionMandatory(),
    option("--id <id>", "Any text that names this one effect, such as an order's number (default: a new id)"),
    timeOption("--wait [time]", "How long to wait for a started or unknown call to end", "30s").preset("30s"),
    timeOption("--timeout <time>", "The time to the deadline (default: 30s, or the capability's limit if longer)"),
    ...callerOptions,
  ],
  async run(flags, name) {
    const { id = timeOrderedId() } = flags;
    // An unset shell variable would otherwise make every call a repeat of the first.
    if (id === "") throw new Failure("usage", "--id is empty");
    const input = await readInput(flags.input);
    return asCaller(flags, async (caller) => {
      showProgress(`Calling ${name}, with the id ${id}…`);
      const result = await callAs(caller, name, input, { id, waitMs: flags.wait, timeoutMs: flags.timeout });
      return reportResult(result, caller, { ...flags, id });
    });
  },
};

/** Makes a call, and stores what `status` will need before it is sent. */
export async function callAs(
  caller: Caller,
  name: string,
  input: JsonText,
  options: { readonly id: string; readonly waitMs: number; readonly timeoutMs?: number | undefined },
): Promise<CallResult> {
  const { client } = caller;
  const described = await client.describe(name, { timeoutMs: reachHostMs });
  if (!described.ok) return described.error;
  const result = await client.call(name, input, {
    ...options,
    onPrepared: (handle) => storeHandle(caller.name, handle),
  });
  // A repeat is answered under the first request's digest, which this home may never have seen.
  if (result.outcome !== "refused") keep(caller.name, result.handle);
  return result;
}

function keep(caller: string, handle: Handle): void {
  if (storedHandles(caller, handle.id)[0]?.requestDigest !== handle.requestDigest) storeHandle(caller, handle);
}

export async function readInput(path: string): Promise<JsonText> {
  const text = path === "-" ? await readStandardInput() : readText(path);
  const parsed = parseJson(text);
  // JSON that is well formed but ambiguous is left for the refusal that any caller would get.
  if (!parsed.ok && parsed.error.message.startsWith("not valid JSON")) {
    must(parseJsonFile(path === "-" ? "standard input" : path, text));
  }
  return new JsonText(text);
}

const readStandardInput = (): Promise<string> =>
  buffer(process.stdin)
    .then(decodeText)
    .catch((error: unknown) => Promise.reject(new Failure("usage", `standard input: ${causeOf(error)}`)));

export const status: Definition<CallerFlags & { readonly wait?: number }> = {
  usage: "status <id>",
  about: `Ask what became of a call that was made from this home. It never starts work. ${exits}`,
  example: "onceward status order-17 --wait",
  options: [timeOption("--wait [time]", "Wait for a started or unknown call to end").preset("30s"), ...callerOptions],
  run: (flags, id) =>
    asCaller(flags, async (caller) => {
      const { client } = caller;
      let result: StatusResult | undefined;
      if (flags.wait) showProgress("Waiting for the call to end…");
      // Each try under one id had its own digest, and the host recorded one of them at most.
      for (const handle of storedHandles(caller.name, id)) {
        result = await client.status(handle, { waitMs: flags.wait, timeoutMs: reachHostMs });
        const isAnother = result.outcome === "refused" && result.code === "invocation-id-conflict";
        if (result.outcome !== "not-found" && !isAnother) break;
      }
      if (result?.outcome === "refused") note("The query failed, which says nothing about the call itself.");
      if (result) return reportResult(result, caller, { ...flags, id });
      throw new Failure("usage", `this caller has sent no call with the id ${JSON.stringify(id)} from this home`);
    }),
};
