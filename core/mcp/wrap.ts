import { compileContract } from "../contract/compile.js";
import { schemaDialect } from "../contract/document.js";
import type { ManifestCapability } from "../documents/manifest.js";
import type { Json, JsonObject } from "../json/value.js";
import { buildContract } from "../package/build-contract.js";
import { fail, ok } from "../result.js";
import { pinComment, pinOf, type ToolDefinition } from "./pin.js";

/** A server's tool as a capability: its part of the manifest, and its schema files by path. */
export interface WrappedTool {
  readonly capability: Required<Pick<ManifestCapability, "description" | "effects" | "input" | "output">>;
  readonly files: ReadonlyMap<string, Json>;
}

const descriptionCharsMax = 4096;

/** An MCP server keeps no ledger, so a call that it never answered is left to a person. */
const unknownEffects = { "tool-call": { class: "irreversible-external", reconcile: false } } as const;

export const claimsReadOnly = ({ annotations }: ToolDefinition): boolean => annotations?.["readOnlyHint"] === true;

/** Only the author can say that a tool is `readOnly`. The server's own word is not enough. */
export function wrapTool(name: string, definition: ToolDefinition, readOnly: boolean): WrappedTool {
  const { title = "", description = title, inputSchema, outputSchema } = definition;
  const [input, output, structured] = [
    `schemas/${name}.input.json`,
    `schemas/${name}.output.json`,
    `${name}.structured.json`,
  ];
  const files = new Map<string, Json>([
    [input, inputSchema],
    [output, resultSchema(definition, outputSchema && structured)],
  ]);
  if (outputSchema) files.set(`schemas/${structured}`, outputSchema);
  const effects = readOnly ? "read-only" : unknownEffects;
  return {
    files,
    capability: { description: description.slice(0, descriptionCharsMax).toWellFormed(), effects, input, output },
  };
}

const resultSchema = (definition: ToolDefinition, structuredFile: string | undefined): JsonObject => ({
  $schema: schemaDialect,
  $comment: pinComment(pinOf(definition)),
  type: "object",
  required: ["content", "isError"],
  additionalProperties: false,
  properties: {
    content: { type: "array", items: { type: "object", required: ["type"] } },
    isError: { type: "boolean" },
    structuredContent: {},
  },
  // A server's output schema says nothing of its errors.
  ...(structuredFile && {
    anyOf: [
      { properties: { isError: { const: true } } },
      { properties: { structuredContent: { $ref: structuredFile } } },
    ],
  }),
});

/** What a build would say against the tool's schemas, with the place and the remedy. */
export function schemaFaultOf({ capability, files }: WrappedTool): string | undefined {
  const built = buildContract(capability.input, capability.output, (path) => {
    const file = files.get(path);
    return file === undefined ? fail("the server did not supply this file") : ok(file);
  });
  const compiled = built.ok ? compileContract(built.value.document, (path) => built.value.schemas.get(path)) : built;
  return compiled.ok ? undefined : compiled.error;
}
