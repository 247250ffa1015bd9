import { createRequire } from "node:module";
import { dirname, join } from "node:path";

// A package may import itself by name, which finds its root from the source and from dist/ alike.
const root = dirname(createRequire(import.meta.url).resolve("onceward/package.json"));

/** The path of a file that ships with Onceward, such as a migration or a schema. */
export const packagePath = (...parts: readonly string[]): string => join(root, ...parts);
