import { existsSync, readdirSync } from "node:fs";
import type { Definition } from "../command.js";
import { Failure } from "../failure.js";
import { ensureKey, homePath, keyPath, readKey } from "../home.js";
import { table } from "../terminal.js";

const make: Definition = {
  usage: "new <name>",
  about: "Make a key in the home, and print its public half. Send that to whoever is to grant or enrol you.",
  example: "onceward key new ada",
  run(_, name) {
    if (existsSync(keyPath(name)))
      throw new Failure("usage", `${keyPath(name)} exists, and a key is never overwritten`);
    const { did } = ensureKey(name);
    return { json: { name, did, file: keyPath(name) }, lines: [did] };
  },
};

const show: Definition = {
  usage: "show [name]",
  about: "Print the public half of one key, or of all in the home.",
  example: "onceward key show signer",
  run(_, name?: string) {
    if (name) return { json: { name, did: readKey(name).did }, lines: [readKey(name).did] };
    const files = existsSync(homePath("keys")) ? readdirSync(homePath("keys")) : [];
    const keys = files
      .filter((file) => file.endsWith(".pem"))
      .map((file) => ({ name: file.slice(0, -".pem".length), did: readKey(homePath("keys", file)).did }));
    const rows = keys.map((key) => [key.name, key.did]);
    return { json: keys, lines: table(["name", "key"], rows, `${homePath()} has no keys.`) };
  },
};

export const group = [make, show];
