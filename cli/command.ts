import { CommanderError, type Command, type Option } from "commander";
import { messageOf } from "../wire/rpc/error.js";
import { exitCodes, Failure } from "./failure.js";
import { note, print, printJson, type Line } from "./terminal.js";

/** What a command has to say: `json` for `--json`, and `lines` otherwise. */
export interface Report {
  readonly json: unknown;
  readonly lines: readonly Line[];
  readonly exit?: keyof typeof exitCodes;
}

export interface Definition<Flags = never> {
  /** The command's last word and its arguments, such as `revoke <name>`. */
  readonly usage: string;
  readonly about: string;
  readonly example: string;
  readonly options?: readonly Option[];
  /** Returns nothing if it has printed for itself. */
  readonly run: (flags: Flags & { readonly json?: true }, ...args: string[]) => Promise<Report | void> | Report;
}

/** Makes `command` the one command, or the group of them. */
export function attach(command: Command, defined: Definition | readonly Definition[]): void {
  if ("run" in defined) return define(command, defined);
  for (const definition of defined) define(command.command(definition.usage.split(" ")[0] ?? ""), definition);
  command.addHelpText("after", `\nExample:\n  ${defined[0]?.example}`);
}

function define(command: Command, { usage, about, example, options = [], run }: Definition): void {
  for (const argument of usage.split(" ").slice(1)) command.argument(argument);
  for (const option of options) command.addOption(option);
  command
    .description(about)
    .summary(command.summary() || (about.split(/\.(?: |$)/)[0] ?? ""))
    .option("--json", "Print JSON")
    .addHelpText("after", `\nExample:\n  ${example}`)
    .action(async () => {
      const flags = command.opts<{ json?: true }>();
      const report = await run(flags as never, ...command.args);
      if (report) show(report, flags.json);
    });
}

export function show({ json, lines, exit = "ok" }: Report, asJson: boolean | undefined): void {
  if (asJson) printJson(json);
  else print(...lines);
  process.exitCode = exitCodes[exit];
}

export function reportFailure(error: unknown, asJson: boolean): void {
  if (error instanceof CommanderError) {
    // It has printed its own message.
    process.exitCode = error.exitCode === 0 ? exitCodes.ok : exitCodes.usage;
    return;
  }
  const { kind, message, remedy } = error instanceof Failure ? error : new Failure("failed", messageOf(error));
  note({ tone: "red", text: `error: ${message}` }, ...(remedy ? [`To mend it: ${remedy}`] : []));
  if (asJson) printJson({ error: message, remedy });
  process.exitCode = exitCodes[kind];
}
