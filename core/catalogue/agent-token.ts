import { randomBytes } from "node:crypto";
import { digestOfText, type Digest } from "../json/canonical.js";

/** The prefix lets a secret scanner know one. */
export const newAgentToken = (): string => `onceward_agent_${randomBytes(32).toString("base64url")}`;

/** All that the log keeps of a token. With 256 random bits behind it, a fast hash is enough. */
export const agentTokenDigest = (token: string): Digest => digestOfText(`onceward/agent-token.v1\0${token}`);
