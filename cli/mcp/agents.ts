import { existsSync, rmSync } from "node:fs";
import { agentTokenDigest, newAgentToken } from "../../core/catalogue/agent-token.js";
import { adminCommand, applied } from "../admin.js";
import type { Definition } from "../command.js";
import { Failure } from "../failure.js";
import { writePrivate } from "../files.js";
import { homePath } from "../home.js";
import { option, timeOption } from "../options.js";
import { idOf, nameOf } from "../tenancy.js";
import { jsonLines, timeText } from "../terminal.js";
import { doorOptions, doorUrl, readToken, type DoorFlags } from "./door.js";

interface TenantFlags {
  readonly tenant: string;
}

const tenantOption = option("--tenant <name>", "The tenant that the agent acts for").makeOptionMandatory();

function agentOf(tenantText: string, agentText: string) {
  const names = { tenant: idOf("tenant", tenantText), workload: idOf("workload", agentText) };
  const [tenant, agent] = [nameOf(names.tenant), nameOf(names.workload)];
  return {
    names,
    tokenFile: homePath("agents", tenant, `${agent}.token`),
    words: `${agent} --tenant ${tenant}`,
  };
}

export const issue = adminCommand<TenantFlags & { readonly for: number }>(
  {
    usage: "issue <agent>",
    about: "Give an agent a token of its own. It ends the agent's earlier token, and the host keeps only its hash.",
    example: "onceward mcp issue support-bot --tenant acme",
    options: [tenantOption, timeOption("--for <time>", "How long the token lasts", "90d")],
  },
  async (admin, flags, agent) => {
    const { names, tokenFile, words } = agentOf(flags.tenant, agent);
    const token = newAgentToken();
    const terms = { ...names, expiresAtMs: Date.now() + flags.for };
    const position = await admin.submit({ kind: "issue-agent-token", ...terms, tokenDigest: agentTokenDigest(token) });
    writePrivate(tokenFile, `${token}\n`);
    return {
      json: { position, ...terms, tokenFile },
      lines: [
        `The token of ${agent} is in ${tokenFile}, and lasts until ${timeText(terms.expiresAtMs)}.`,
        `For its client's settings: onceward mcp config ${words}`,
      ],
    };
  },
);

export const revoke = adminCommand<TenantFlags>(
  {
    usage: "revoke <agent>",
    about: "End an agent's token, on every replica, before this returns.",
    example: "onceward mcp revoke support-bot --tenant acme",
    options: [tenantOption],
  },
  async (admin, flags, agent) => {
    const { names, tokenFile } = agentOf(flags.tenant, agent);
    const position = await admin.submit({ kind: "revoke-workload", ...names });
    rmSync(tokenFile, { force: true });
    return applied(position, `${agent} can call nothing now.`);
  },
);

export const config: Definition<TenantFlags & DoorFlags & { readonly http?: true }> = {
  usage: "config <agent>",
  about: "Print the settings that connect an MCP client as this agent.",
  example: "onceward mcp config support-bot --tenant acme > .mcp.json",
  options: [tenantOption, option("--http", "For Streamable HTTP, with the token in a header"), ...doorOptions],
  run(flags, agent) {
    const { tokenFile, words } = agentOf(flags.tenant, agent);
    if (!existsSync(tokenFile)) {
      throw new Failure("usage", `this home holds no token for ${agent}`, `onceward mcp issue ${words}`);
    }
    const url = doorUrl(flags);
    // A client starts its servers with a PATH and a folder of its own.
    const args = [process.argv[1], "mcp", "stdio", "--url", url, "--token-file", tokenFile];
    const server = flags.http
      ? { type: "http", url, headers: { Authorization: `Bearer ${readToken(tokenFile)}` } }
      : { command: process.execPath, args: flags.meshTls ? [...args, "--mesh-tls"] : args };
    const json = { mcpServers: { onceward: server } };
    return { json, lines: jsonLines(json) };
  },
};
