import assert from "node:assert/strict";
import { generateKeyPair } from "../../core/identity/signature.js";
import { buildPackage, type ResolveCall } from "../../core/package/build.js";
import { fail, ok } from "../../core/result.js";

export const author = generateKeyPair();

export const refund = {
  description: "Refunds an order.",
  scope: "peer",
  effects: { "refund-row": "transactional-withheld" },
  keep: ["/order"],
};

const files = {
  "schemas/input.json": { type: "object", required: ["order"], properties: { order: { type: "string" } } },
  "schemas/output.json": { type: "object" },
};

/** A read-only capability that uses the two schemas above, for a package that has several. */
export const plain = { effects: {}, input: "schemas/input.json", output: "schemas/output.json" };

export const httpStep = (method: string) => ({
  call: "http.request",
  input: { method, origin: "https://api.example.test", path: "/orders" },
});

interface Sources {
  files?: Record<string, any>;
  manifest?: object;
  resolve?: ResolveCall;
}

export function build(capabilities: any, sources: Sources = {}) {
  const folder = new Map<string, any>(Object.entries({ ...files, ...sources.files }));
  const manifest = { name: "refunds", version: "1", run: "provider.ts", capabilities, ...sources.manifest };
  const readFile = (path: string) => (folder.has(path) ? ok(folder.get(path)) : fail("no such file"));
  return buildPackage(manifest, readFile, author, sources.resolve);
}

export function built(capabilities: any, sources?: Sources) {
  const result = build(capabilities, sources);
  assert.ok(result.ok, result.ok ? "" : result.error);
  return result.value;
}

export function errorOf(result: { ok: true } | { ok: false; error: string }) {
  assert.ok(!result.ok, "expected a refusal");
  return result.error;
}
