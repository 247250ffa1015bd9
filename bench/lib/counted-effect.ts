import type { ChildProcess } from "node:child_process";
import { nextMessage } from "./child.js";
import { effect, type Payment, type Receipt } from "./workload.js";

/** The effect, for the process that runs it. That process then answers each message with how often it has. */
export function countedEffect(): (input: Payment) => Receipt {
  let runs = 0;
  process.on("message", () => process.send?.(runs));
  return (input) => {
    runs++;
    return effect(input);
  };
}

export function askEffects(child: ChildProcess): Promise<number> {
  child.send("count");
  return nextMessage<number>(child);
}
