// Preloaded for a negative control. Node then loads an edited copy in place of one file of the compiled product.
import { readFileSync } from "node:fs";
import { register } from "node:module";
import { isMainThread } from "node:worker_threads";

if (isMainThread) register(import.meta.url);

export async function load(url, context, nextLoad) {
  const loaded = await nextLoad(url, context);
  const { TORTURE_ORIGINAL: original, TORTURE_EDITED: edited } = process.env;
  return url === original ? { ...loaded, source: readFileSync(edited) } : loaded;
}
