// Runs the suite, or the test files that are named, on Node 24 from conda-forge.
import { spawnSync } from "node:child_process";
import { delimiter, join } from "node:path";
import { packagePath } from "../../platform/package-path.js";
import { condaEnvironment } from "../support/programs.js";

const bin = join(condaEnvironment("node-24", ["nodejs=24"]), "bin");
// First on the PATH, so that the programs which the tests start run on it too.
const options = { env: { ...process.env, PATH: bin + delimiter + process.env.PATH }, stdio: "inherit" } as const;

spawnSync("node", ["--version"], options);
const mocha = packagePath("node_modules/mocha/bin/mocha.js");
process.exitCode = spawnSync("node", [mocha, ...process.argv.slice(2)], options).status ?? 1;
