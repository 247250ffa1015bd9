// Onceward's provider, on the compiled SDK.
import { serveProvider, type ProviderOptions } from "../../dist/sdk/provider/index.js";
import { ownSettings } from "../lib/child.js";
import { countedEffect } from "../lib/counted-effect.js";

await serveProvider({ pay: countedEffect() }, ownSettings<ProviderOptions>());
process.send?.("ready");
