import { hash } from "node:crypto";

/** What every widely used client takes. The protocol itself allows more. */
const toolNameCharsMax = 64;
const capabilityNameCharsMax = 63;
const markChars = 12;

export const statusToolName = "onceward-status";

const markOf = (text: string): string => hash("sha256", text, "hex").slice(0, markChars);

/**
 * A function of the action's id alone, so no other tool's coming or going renames this one. A dot becomes two
 * underscores, where that can be read back. Any other name ends in `--` and a digest, as no plain one can.
 */
export function toolNameOf(actionId: string): string {
  const plain = actionId.replaceAll(".", "__");
  const isReversible = /^[a-z0-9]+(?:[._-][a-z0-9]+)*$/.test(actionId);
  if (isReversible && plain.length <= toolNameCharsMax && plain !== statusToolName) return plain;
  // The end of an id says the most about what it does.
  const stem = plain.replaceAll(/[^A-Za-z0-9_-]/g, "_").slice(-(toolNameCharsMax - markChars - 2));
  return `${stem}--${markOf(actionId)}`;
}

/** The name that a server's tool gets in a package: `readFile` and `read.file` both give `read_file`, if it is free. */
export function capabilityNameOf(toolName: string, taken: ReadonlySet<string>): string {
  const words = toolName.replaceAll(/([a-z0-9])([A-Z])/g, "$1_$2").toLowerCase();
  const name = words.replaceAll(/[^a-z0-9]+/g, (gap) => (gap === "-" ? gap : "_")).replaceAll(/^[_-]|[_-]$/g, "");
  if (name !== "" && name.length <= capabilityNameCharsMax && !taken.has(name)) return name;
  const stem = name.slice(0, capabilityNameCharsMax - markChars - 1).replace(/[_-]$/, "");
  return `${stem || "tool"}_${markOf(toolName)}`;
}
