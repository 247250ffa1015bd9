import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { packagePath } from "../../platform/package-path.js";
import { tempFolder } from "../support/cleanup.js";
import { Home, Run } from "../support/home.js";
import { commitAll, copySource, usersEnv } from "./repository.js";

async function run(cwd: string, command: string, ...args: string[]): Promise<Run> {
  const ended = await new Run(spawn(command, args, { cwd, env: usersEnv })).ended;
  assert.equal(ended.status, 0, `${command} ${args.join(" ")}\n${ended.output}`);
  return ended;
}

const program = `
import { connect, readCredentials, type CallResult } from "onceward/client";
import { openDatabase } from "onceward/database";
import { openLedger, serveProvider, type Handler } from "onceward/provider";

const client = connect(await readCredentials("acme.credentials.json"));
const result: CallResult<{ said: string }> = await client.call("echo", { said: "hello" }, { id: "one" });
// @ts-expect-error: only a completed call has an output.
void result.output;
const echo: Handler = (input) => input;
const complaint = await serveProvider({ echo }).catch((error: Error) => error.message);
const output = result.outcome === "completed" ? result.output : result;
console.log(JSON.stringify({ output, complaint, kinds: [typeof openLedger, typeof openDatabase] }));
client.close();
`;

const leftLyingAround = [
  "dist/deleted-long-ago.js",
  "examples/echo/acme.credentials.json",
  "examples/echo/echo.onceward.json",
  "examples/refunds/.onceward/keys/operator.pem",
  "examples/python/onceward/v1/provider_pb2.py",
  "examples/python/__pycache__/tokens.pyc",
  "examples/go/gen/onceward/v1/admission.pb.go",
];

describe("the package", function () {
  this.timeout(600_000);
  const host = new Home();
  let dev: Run;
  let tarball: string;
  let packed: string[];

  before(async () => {
    host.copyExample("echo");
    dev = host.start("dev echo --port 0");
    const source = copySource();
    symlinkSync(packagePath("node_modules"), join(source, "node_modules"));
    for (const file of leftLyingAround) {
      mkdirSync(dirname(join(source, file)), { recursive: true });
      writeFileSync(join(source, file), "{}");
    }
    const [{ filename, files }] = (await run(source, "npm", "pack", "--json")).json;
    tarball = join(source, filename);
    packed = files.map(({ path }) => path);
    await dev.says(/ready/);
    await host.ok("passport issue echo --to acme");
  });
  after(() => dev.stop());

  it("holds no test, source, key or stale build", () => {
    const belongs = /^(?:dist|proto|schemas|examples|deploy)\/|\.(?:sql|json)$|^(?:LICENSE|\w+\.md)$/;
    const isForDevelopers = (path: string) => /^(?:dist\/)?(?:test|bench)\/|tsconfig|package-lock/.test(path);
    const strays = packed.filter(
      (path) => !belongs.test(path) || isForDevelopers(path) || leftLyingAround.includes(path),
    );
    assert.deepEqual(strays, []);
  });

  it("holds types, protos, schemas, migrations, examples and every file that the code opens", () => {
    const opened = readdirSync(packagePath("dist"), { recursive: true, encoding: "utf8" })
      .filter((file) => file.endsWith(".js") && !file.startsWith("cli/bundle/"))
      .flatMap((file) => [
        ...readFileSync(packagePath("dist", file), "utf8").matchAll(/packagePath\(((?:"[^"]+"(?:, )?)+)/g),
      ])
      .map(([, parts]) => parts!.match(/[^", ]+/g)!.join("/"));
    assert.ok(opened.includes("services/journal/migrations"));
    const wanted = ["LICENSE", "SECURITY.md", "CHANGELOG.md", "dist/sdk/client/index.d.ts", "proto", "schemas"];
    const isPacked = (path: string) => packed.some((file) => file === path || file.startsWith(`${path}/`));
    const examples = ["examples/python/provider.py", "examples/go/go.mod"];
    assert.deepEqual(
      [...wanted, ...examples, ...opened].filter((path) => !isPacked(path)),
      [],
    );
  });

  function gitUrl(): string {
    const source = copySource();
    commitAll(source);
    return `git+${pathToFileURL(source).href}`;
  }

  for (const [origin, specifier] of Object.entries({ "the tarball": () => tarball, "a git URL": gitUrl })) {
    describe(`installed into an empty folder from ${origin}`, () => {
      const folder = tempFolder();
      before(() => run(folder, "npm", "install", "--prefix", ".", "--prefer-offline", "--no-audit", specifier()));

      it("passes `npx onceward demo`", async () => {
        assert.match((await run(folder, "npx", "--no", "onceward", "demo")).stdout, /All \d+ checks held/);
      });

      it("gives a strict TypeScript program its types, and runs it", async () => {
        writeFileSync(join(folder, "main.mts"), program);
        cpSync(host.path("acme.credentials.json"), join(folder, "acme.credentials.json"));
        const flags = ["--strict", "--module", "nodenext", "--target", "es2023", "--skipLibCheck", "false"];
        await run(folder, packagePath("node_modules/.bin/tsc"), ...flags, "main.mts");
        const { output, complaint, kinds } = (await run(folder, process.execPath, "main.mjs")).json;
        assert.deepEqual(output, { said: "hello" });
        assert.match(complaint, /ONCEWARD_PROVIDER_CREDENTIALS/);
        assert.deepEqual(kinds, ["function", "function"]);
      });
    });
  }
});
