#!/usr/bin/env node
import { reportFailure } from "./command.js";
import { createProgram } from "./program.js";

try {
  const wanted = process.argv[process.argv[2] === "help" ? 3 : 2];
  await (await createProgram((name) => name === wanted)).parseAsync();
} catch (error) {
  reportFailure(error, process.argv.includes("--json"));
}
