import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { cpSync, existsSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { packagePath } from "../../platform/package-path.js";
import { Run, type Home } from "../support/home.js";
import { condaEnvironment, debianRoot } from "../support/programs.js";

export type Env = Record<string, string | undefined>;

export const start = (cwd: string, env: Env, command: string, ...args: string[]) =>
  new Run(spawn(command, args, { cwd, env, stdio: ["ignore", "pipe", "pipe"] }));

export async function succeed(cwd: string, env: Env, command: string, ...args: string[]): Promise<Run> {
  const run = await start(cwd, env, command, ...args).ended;
  assert.equal(run.status, 0, `${command} ${args.join(" ")}\n${run.output}`);
  return run;
}

export const pathWith = (...folders: string[]) =>
  [...folders, packagePath("node_modules/.bin"), process.env.PATH].join(delimiter);

function unlessMissing<T>(what: string, install: () => T): T | undefined {
  try {
    return install();
  } catch (error) {
    console.error(`Could not get ${what}: ${(error as Error).message.trim()}`);
    return undefined;
  }
}

/** The environment in which `python3` has what requirements.txt lists. */
export const python = unlessMissing("Python's libraries", () => {
  const packages = ["python=3.12", "grpcio", "grpcio-tools", "pyjwt", "cryptography", "base58"];
  return { PATH: pathWith(join(condaEnvironment("python-grpc", packages), "bin")) };
});

/** Go with Debian's copies of the modules in go.mod, which it finds by GOPATH and so with no module proxy. */
export const go = unlessMissing("Go and its libraries", () => {
  const libraries = ["golang-google-grpc-dev", "golang-google-protobuf-dev", "golang-github-golang-jwt-jwt-dev"];
  // Left to choose, apt gives gRPC an older protobuf, which cannot read the generated messages.
  libraries.push("golang-github-golang-protobuf-1-5-dev");
  const root = debianRoot("go-grpc", ["golang-go", ...libraries, "protoc-gen-go", "protoc-gen-go-grpc"]);
  const goroot = join(root, "usr/lib/go");
  return {
    PATH: pathWith(join(root, "usr/bin")),
    GOROOT: existsSync(goroot) ? goroot : undefined,
    GOPATH: [join(root, "usr/share/gocode"), "/usr/share/gocode"].join(delimiter),
    GOCACHE: join(dirname(root), "build-cache"),
    GO111MODULE: "off",
    CGO_ENABLED: "0",
  };
});

/** Copies an example to `folder`, with proto/ two levels up as in the package. */
export function placeExample(home: Home, name: string, folder = `examples/${name}`): string {
  cpSync(packagePath("examples", name), home.path(folder), { recursive: true });
  cpSync(packagePath("proto"), home.path(`${folder}/../../proto`), { recursive: true });
  return home.path(folder);
}

export async function buildGoCaller(home: Home): Promise<string> {
  const folder = placeExample(home, "go", "go/src/example.com/caller");
  const env = { ...go, HOME: home.folder, GOPATH: home.path("go") + delimiter + go!.GOPATH };
  await succeed(folder, env, "buf", "generate");
  await succeed(folder, env, "go", "build");
  assert.equal((await succeed(folder, env, "gofmt", "-l", ".")).stdout, "");
  return join(folder, "caller");
}
