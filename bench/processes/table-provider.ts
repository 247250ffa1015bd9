// The provider behind the hand-written table.
import { ownSettings } from "../lib/child.js";
import { countedEffect } from "../lib/counted-effect.js";
import { listen } from "../lib/http.js";

const effect = countedEffect();
listen(ownSettings<{ port: number }>().port, async (_key, body) => ({
  status: 200,
  text: JSON.stringify(await effect(JSON.parse(body))),
}));
