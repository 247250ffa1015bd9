import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { chmodSync, cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { packagePath } from "../../platform/package-path.js";
import { sendJson, startApi } from "../model/api.js";
import { Home, Run } from "../support/home.js";

const read = (page: string) => readFileSync(packagePath(page), "utf8");

/** Follows a page as a reader would, and gives what each command and sample printed. */
async function follow(page: string, variables = {}): Promise<string[]> {
  const home = new Home();
  cpSync(packagePath("examples"), home.path("examples"), { recursive: true });
  mkdirSync(home.path("node_modules/.bin"), { recursive: true });
  symlinkSync(packagePath(), home.path("node_modules/onceward"));
  home.write(
    "node_modules/.bin/onceward",
    `#!/bin/sh\nexec "${process.execPath}" "${packagePath("dist/cli/main.js")}" "$@"\n`,
  );
  chmodSync(home.path("node_modules/.bin/onceward"), 0o755);
  const env = {
    ...home.env,
    ...variables,
    ONCEWARD_PORT: "0",
    PATH: `${home.path("node_modules/.bin")}:${home.env.PATH}`,
  };
  const shell = (line: string) =>
    new Run(spawn("sh", ["-c", line], { cwd: home.folder, env, stdio: ["ignore", "pipe", "pipe"] }));

  const running: Run[] = [];
  const printed: string[] = [];
  try {
    for (const [, language, block = ""] of read(page).matchAll(/^```(sh|ts)\n(.*?)^```/gms)) {
      if (language === "ts") home.write("sample.mts", block);
      const sample = `"${process.execPath}" --import "${import.meta.resolve("tsx")}" sample.mts`;
      for (const line of language === "ts" ? [sample] : block.trim().split("\n")) {
        // The package's scripts have tests of their own, and this is one of them.
        if (line.startsWith("npm ")) continue;
        if (line.endsWith("# leave it running")) {
          running.push(shell(`exec env ${line}`));
          await running.at(-1)!.says(/ready/);
          continue;
        }
        const { status, output } = await shell(line).ended;
        assert.equal(status, Number(/# exits with (\d)$/.exec(line)?.[1] ?? 0), `${line}\n${output}`);
        printed.push(output);
      }
    }
  } finally {
    await Promise.all(running.map((run) => run.stop()));
  }
  return printed;
}

describe("the manual", function () {
  this.timeout(180_000);

  it("has a README whose commands print what it shows", async () => {
    const printed = (await follow("README.md")).join("");
    const shown = [...read("README.md").matchAll(/^```text\n(.*?)^```/gms)].flatMap(([, block]) =>
      block!.trim().split("\n"),
    );
    assert.ok(shown.length > 0);
    for (const line of shown) assert.ok(printed.includes(line), `${line} is not in:\n${printed}`);
  });

  it("starts a reader with a call of their own", async () => {
    const printed = await follow("docs/start.md");
    assert.equal(printed[3]!.match(/completed/g)?.length, 1);
    assert.match(printed.at(-1)!, /Hello, Ada!/);
  });

  it("grants a partner", async () => {
    const printed = await follow("docs/guides/grant-a-partner.md");
    assert.match(printed.join(""), /refunded[^]*unavailable[^]*grant-revoked-or-expired/);
  });

  it("wraps an API", async () => {
    const api = await startApi((_, response) => sendJson(response, 201));
    await follow("docs/guides/wrap-an-api.md", {
      API: api.origin,
      ONCEWARD_SECRET_HOOK_KEY: "a-key-for-tests",
    }).finally(() => api.close());
    assert.deepEqual(
      api.received.map(({ headers }) => headers.authorization),
      ["Bearer a-key-for-tests"],
    );
  });

  it("resolves an unknown", async () => {
    assert.match(
      (await follow("docs/guides/resolve-an-unknown.md")).join(""),
      /\/order="A-17"[^]*"count": 1[^]*completed/,
    );
  });

  it("guards an agent", async () => {
    assert.match((await follow("docs/guides/guard-an-agent.md")).join(""), /mcpServers/);
  });

  it("links only to pages and headings that exist", () => {
    const pages = readdirSync(packagePath("docs"), { recursive: true, encoding: "utf8" }).filter((name) =>
      name.endsWith(".md"),
    );
    const anchorsOf = (page: string) =>
      [...read(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
        title!
          .toLowerCase()
          .replace(/[^\w -]/g, "")
          .replaceAll(" ", "-"),
      );
    const broken = ["README.md", "CONTRIBUTING.md", ...pages.map((name) => `docs/${name}`)].flatMap((page) =>
      [...read(page).matchAll(/\]\((?!https?:)([^)#\s]*)(?:#([^)]*))?\)/g)].flatMap(([link, path, anchor]) => {
        const target = path ? join(dirname(page), path) : page;
        return existsSync(packagePath(target)) && (!anchor || anchorsOf(target).includes(anchor))
          ? []
          : [`${page}: ${link}`];
      }),
    );
    assert.deepEqual(broken, []);
  });
});
