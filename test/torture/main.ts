import { randomInt } from "node:crypto";
import { Command, InvalidArgumentError } from "commander";
import { describeRun } from "./report.js";
import { torture } from "./torture.js";

function whole(text: string) {
  if (!/^\d{1,15}$/.test(text)) throw new InvalidArgumentError("It must be a whole number.");
  return Number(text);
}

const options = new Command("npm run torture --")
  .description("Injects faults into a replicated host under load, and checks its promises. Exits with 1 if one broke.")
  .option("--seed <N>", "decides the order, the victims and the lengths of the faults (default: a random one)", whole)
  .option("--seconds <N>", "how long to inject faults", whole, 120)
  .option("--calls <N>", "go on until this many calls have been made", whole)
  .option("--faults <N>", "go on until this many faults have been injected", whole)
  .option("--seconds-max <N>", "stop then, whatever is yet to be done or reached", whole)
  .option("--light-webhook", "have the webhook hear every outcome but `call.completed`, which makes the run faster")
  .option("--verbose", "name each fault and act as it begins")
  .parse()
  .opts();

const { seed = randomInt(2 ** 31), seconds, secondsMax, calls, faults, lightWebhook, verbose } = options;
process.stderr.write(`Seed ${seed}, for at least ${seconds} s.\n`);
const onEvent = verbose && ((line: string) => process.stderr.write(`${line}\n`));
const report = await torture({ seed, seconds, secondsMax, calls, faults, lightWebhook, onEvent });
process.stdout.write(`${describeRun(report)}\n`, () => process.exit(report.violations.length > 0 ? 1 : 0));
