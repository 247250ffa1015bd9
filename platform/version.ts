import { createRequire } from "node:module";

export const { version } = createRequire(import.meta.url)("onceward/package.json") as { version: string };
