import { register } from "node:module";
import { register as registerTypeScript } from "tsx/esm/api";
// Loaded before the hooks, which cost a trip to another thread for each of the many modules behind it.
import "onceward/provider";

registerTypeScript();
register("./resolve-hook.js", import.meta.url);
