import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync } from "node:fs";
import { delimiter } from "node:path";
import { pathToFileURL } from "node:url";
import { packagePath } from "../../platform/package-path.js";
import { Home } from "../support/home.js";
import { commitAll } from "./repository.js";

describe("the check for breaking changes to the protocol", () => {
  const proto = "proto/onceward/v1/provider.proto";
  let home: Home;
  const git = (...args: string[]) => execFileSync("git", args, { cwd: home.folder, stdio: "pipe" });

  function check(cwd = home.folder) {
    const env = { ...process.env, PATH: packagePath("node_modules/.bin") + delimiter + process.env.PATH };
    const { status, stdout, stderr } = spawnSync("sh", [packagePath("scripts/breaking.sh")], { cwd, env });
    return `${status}: ${String(stdout)}${String(stderr)}`;
  }

  beforeEach(() => {
    home = new Home();
    for (const name of ["proto", "buf.yaml"]) cpSync(packagePath(name), home.path(name), { recursive: true });
    commitAll(home.folder);
  });

  it("says so when there is no release to compare with", () => {
    assert.match(check(), /^0: There is no release tag/);
  });

  it("passes a new field, and fails a renumbered one however many commits ago", () => {
    git("tag", "v1.0.0");
    home.edit(proto, "bool fenced = 1;", "bool fenced = 1;\n  string reason = 2;");
    assert.match(check(), /^0: .*no client of v1\.0\.0/);
    home.edit(proto, "bool fenced = 1;", "bool fenced = 3;");
    commitAll(home.folder);
    commitAll(home.folder);
    assert.match(check(), /^100: .*"fenced" on message "FenceResponse" was deleted/);
  });

  it("fails in a shallow clone, where a release could be out of sight", () => {
    git("tag", "v1.0.0");
    commitAll(home.folder);
    git("clone", "--depth=1", pathToFileURL(home.folder).href, "shallow");
    assert.match(check(home.path("shallow")), /^1: This is not a full clone/);
  });
});
