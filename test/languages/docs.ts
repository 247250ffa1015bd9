import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { packagePath } from "../../platform/package-path.js";

/** The shell blocks under one heading of a page. */
export function shellBlocks(page: string, heading: string): string[] {
  const section = readFileSync(packagePath(page), "utf8")
    .split(/^#{2,3} /m)
    .find((text) => text.startsWith(`${heading}\n`));
  const blocks = [...(section ?? "").matchAll(/^```sh\n([^]*?)^```$/gm)].map(([, block]) => block!);
  assert.ok(blocks.length > 0, `${page} has no shell block under "${heading}"`);
  return blocks;
}
