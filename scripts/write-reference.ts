import { writeFileSync } from "node:fs";
import { packagePath } from "../platform/package-path.js";
import { referencePages } from "./reference.js";

for (const [path, text] of Object.entries(referencePages)) writeFileSync(packagePath(path), text);
