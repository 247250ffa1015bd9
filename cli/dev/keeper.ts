// Runs a provider, and outlives neither it nor `onceward dev`. It leads a process group of its own, and its standard
// input is a pipe from `dev`, which the kernel closes however `dev` ends.
import { spawn } from "node:child_process";

const [command = "", ...args] = process.argv.slice(2);

const endGroup = (): void => void process.kill(-process.pid, "SIGKILL");

const provider = spawn(command, args, { stdio: ["ignore", "inherit", "inherit"] });
provider.on("exit", endGroup).on("error", (error) => {
  console.error(`Cannot run ${command}: ${error.message}`);
  endGroup();
});
process.on("SIGTERM", () => provider.kill("SIGTERM"));
process.stdin.on("close", endGroup).resume();
