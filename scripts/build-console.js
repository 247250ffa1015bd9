// Bundles the console into dist/console, unless what is there was built from these same files.
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const stampFile = "dist/console/sources.sha256";

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .map((name) => join(folder, name))
    .filter((path) => statSync(path).isFile());

const hash = createHash("sha256");
for (const path of ["package-lock.json", ...["console", "core", "wire/gen"].flatMap(filesIn)].sort()) {
  hash.update(`${path}\0`).update(readFileSync(path));
}
const stamp = hash.digest("hex");

if (!existsSync(stampFile) || readFileSync(stampFile, "utf8") !== stamp) {
  // Vite would otherwise bundle React's development build wherever NODE_ENV is set to something else.
  process.env.NODE_ENV = "production";
  const { build } = await import("vite");
  await build({ root: "console" });
  writeFileSync(stampFile, stamp);
}
