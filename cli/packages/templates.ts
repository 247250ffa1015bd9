import { schemaDialect } from "../../core/contract/document.js";
import { manifestFile } from "../../core/package/build.js";
import { jsonText } from "../files.js";

const objectWith = (member: string): string =>
  jsonText({
    $schema: schemaDialect,
    type: "object",
    required: [member],
    additionalProperties: false,
    properties: { [member]: { type: "string" } },
  });

const provider = (capability: string): string => `import { serveProvider } from "onceward/provider";

// A capability that changes something names its effects in ${manifestFile}, in place of "read-only".
await serveProvider({
  ${/^[a-z]\w*$/.test(capability) ? capability : JSON.stringify(capability)}: (input: { name: string }) => ({ greeting: \`Hello, \${input.name}!\` }),
});
`;

const flow = jsonText({
  steps: [{ call: "log.write", input: { message: "Greeting a caller" } }],
  output: { greeting: "Hello, ${input.name}!" },
});

/** The files of a new package, by path. It has one capability, of the package's name. */
export function starterFiles(name: string, isFlow: boolean): Record<string, string> {
  const capability = { description: "Greets someone.", scope: "peer", effects: "read-only" };
  const manifest = isFlow
    ? { name, version: "1", capabilities: { [name]: { ...capability, flow: "flow.json" } } }
    : { name, version: "1", run: "provider.ts", capabilities: { [name]: capability } };
  return {
    [manifestFile]: jsonText(manifest),
    "schemas/input.json": objectWith("name"),
    "schemas/output.json": objectWith("greeting"),
    ...(isFlow ? { "flow.json": flow } : { "provider.ts": provider(name) }),
    "input.json": jsonText({ name: "Ada" }),
  };
}
