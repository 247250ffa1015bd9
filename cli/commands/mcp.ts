import type { Definition } from "../command.js";
import { pinOptions } from "../mcp/pin-options.js";
import type { PinFlags } from "../mcp/pinning.js";
import { yesOption } from "../options.js";

const repin: Definition<PinFlags & { readonly yes?: true }> = {
  usage: "repin <dir>",
  about: "Review what an MCP server has changed, and pin it in a new revision of its package.",
  example: "onceward mcp repin files",
  options: [...pinOptions, yesOption],
  run: async (flags, folder) => (await import("../mcp/repin.js")).repin(folder, flags),
};

export const group: readonly Definition[] = [repin];
