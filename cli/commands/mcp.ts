import type { Definition } from "../command.js";
import { config, issue, revoke } from "../mcp/agents.js";
import { doorOptions, doorUrl, readToken, tokenOption, type DoorFlags } from "../mcp/door.js";
import { pinOptions } from "../mcp/pin-options.js";
import type { PinFlags } from "../mcp/pinning.js";
import { relay } from "../mcp/relay.js";
import { yesOption } from "../options.js";

const stdio: Definition<DoorFlags & { readonly tokenFile?: string }> = {
  usage: "stdio",
  about: "Serve MCP on standard input and output, as one agent. Its client runs this.",
  example: "onceward mcp stdio --url https://gateway.example --token-file support-bot.token",
  options: [tokenOption, ...doorOptions],
  run: (flags) => relay({ url: doorUrl(flags), token: readToken(flags.tokenFile) }, process.stdin, process.stdout),
};

const repin: Definition<PinFlags & { readonly yes?: true }> = {
  usage: "repin <dir>",
  about: "Review what an MCP server has changed, and pin it in a new revision of its package.",
  example: "onceward mcp repin files",
  options: [...pinOptions, yesOption],
  run: async (flags, folder) => (await import("../mcp/repin.js")).repin(folder, flags),
};

export const group: readonly Definition[] = [issue, config, stdio, revoke, repin];
