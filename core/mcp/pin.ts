import { digestOf, isDigest, type Digest } from "../json/canonical.js";
import { isJsonObject, type Json, type JsonObject } from "../json/value.js";

/** All that a server says of a tool which can change what it does, or what a model is told of it. */
export interface ToolDefinition {
  readonly name: string;
  readonly title?: string;
  readonly description?: string;
  readonly inputSchema: JsonObject;
  readonly outputSchema?: JsonObject;
  readonly annotations?: JsonObject;
}

export interface Pin {
  readonly name: string;
  readonly digest: Digest;
}

const pinnedMembers = ["name", "title", "description", "inputSchema", "outputSchema", "annotations"] as const;

/** Servers cut text in the middle of an emoji, which canonical JSON cannot hold. */
export const wellFormed = (value: unknown): Json =>
  JSON.parse(
    JSON.stringify(value, (_, member: unknown) => (typeof member === "string" ? member.toWellFormed() : member)),
  ) as Json;

export const definitionOf = (listed: Partial<Record<keyof ToolDefinition, unknown>>): ToolDefinition =>
  wellFormed(Object.fromEntries(pinnedMembers.map((member) => [member, listed[member]]))) as unknown as ToolDefinition;

export const pinOf = (definition: ToolDefinition): Pin => ({ name: definition.name, digest: digestOf(definition) });

export const changedMembers = (before: ToolDefinition, after: ToolDefinition): (keyof ToolDefinition)[] =>
  pinnedMembers.filter((member) => digestOf(before[member] ?? null) !== digestOf(after[member] ?? null));

/**
 * The pin is a comment in the capability's output schema. So it is signed, and it is part of the contract digest that
 * grants and catalogues name: no consent given for one definition covers another.
 */
export const pinComment = ({ name, digest }: Pin): string => `Pinned as ${digest}: the MCP tool ${name}`;

/** Undefined unless this is the output schema of a forwarded tool. */
export function readPin(outputSchema: Json | undefined): Pin | undefined {
  const comment = isJsonObject(outputSchema) ? outputSchema["$comment"] : undefined;
  const [, digest = "", name = ""] =
    (typeof comment === "string" && /^Pinned as (\S+): the MCP tool (.*)$/s.exec(comment)) || [];
  return isDigest(digest) ? { name, digest } : undefined;
}
