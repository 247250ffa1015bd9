import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { asOption, withAdmin, type AdminFlags } from "../admin.js";
import type { Definition } from "../command.js";
import { Failure } from "../failure.js";
import { option } from "../options.js";
import { titleOf } from "../packages/describe.js";
import { viewCallees } from "../packages/import.js";
import { buildSource, calledPackages, readSource } from "../packages/source.js";
import { starterFiles } from "../packages/templates.js";
import { shellWord } from "../terminal.js";

export const init: Definition<{ readonly flow?: true }> = {
  usage: "init <dir>",
  about: "Start a package that works: a manifest, two schemas and a provider. It is named after the folder.",
  example: "onceward package init hello",
  options: [option("--flow", "Provide it by a Flow, which needs no process of its own")],
  run({ flow = false }, folder) {
    const words = basename(resolve(folder))
      .toLowerCase()
      .slice(0, 63)
      .match(/[a-z0-9]+/g);
    const name = words?.join("-") ?? "hello";
    const files = Object.entries(starterFiles(name, flow)).map(([path, text]) => ({ path: join(folder, path), text }));
    const taken = files.find(({ path }) => existsSync(path));
    if (taken) throw new Failure("usage", `${taken.path} exists, so nothing was written: choose another folder`);
    for (const { path, text } of files) {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, text, { flag: "wx" });
    }
    return {
      json: { name, files: files.map(({ path }) => path) },
      lines: [...files.map(({ path }) => `Wrote ${path}`), `To run it: onceward dev ${shellWord(folder)}`],
    };
  },
};

export const build: Definition<AdminFlags & { readonly out?: string; readonly signer?: string }> = {
  usage: "build <dir>",
  about: "Check and sign a package. It needs a host only to look up other packages that it calls.",
  example: "onceward package build examples/refunds",
  options: [
    option("--out <file>", "Where to write it (default: DIR/NAME.onceward.json)"),
    option("--signer <key>", "The signing key: its name in the home, or its file (default: signer)"),
    asOption,
  ],
  async run(flags, folder) {
    const source = readSource(folder);
    const callees =
      calledPackages(source).length > 0 ? await withAdmin(flags.as, (admin) => viewCallees(admin, source)) : [];
    const { summary, text, annotations } = buildSource(source, callees, flags.signer);
    const file = flags.out ?? join(folder, `${summary.name}.onceward.json`);
    writeFileSync(file, text);
    return {
      json: { file, ...summary, annotations },
      lines: [
        ...annotations.map((annotation) => ({ tone: "yellow", text: `Checks nothing: ${annotation}` }) as const),
        `Signed ${titleOf(summary)}, with ${summary.capabilities.map(({ name }) => name).join(", ")}: ${file}`,
      ],
    };
  },
};
