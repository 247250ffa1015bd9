// Runs `npm test`, or the test files that are named, on Node 24 from conda-forge.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { delimiter, join } from "node:path";
import { condaEnvironment } from "../support/programs.js";

const bin = join(condaEnvironment("node-24", ["nodejs=24"]), "bin");
// First on the PATH, so that the build and the programs which the tests start run on it too.
const env = { ...process.env, PATH: bin + delimiter + process.env.PATH };

const version = execFileSync("npm", ["exec", "--call", "node --version"], { env, encoding: "utf8" }).trim();
assert.match(version, /^v24\./, "npm's scripts would run on another Node");
console.log(`Node ${version}`);
process.exitCode = spawnSync("npm", ["test", "--", ...process.argv.slice(2)], { env, stdio: "inherit" }).status ?? 1;
