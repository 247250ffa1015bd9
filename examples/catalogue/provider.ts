import { randomInt } from "node:crypto";
import { appendFile, mkdir } from "node:fs/promises";
import { serveProvider, type CapabilityHandlers } from "onceward/provider";

const folder = process.env["ONCEWARD_DATA"] || ".onceward";
await mkdir(folder, { recursive: true });

const executor = (kind: "contact" | "order"): CapabilityHandlers => ({
  // It has no effect: the gateway may still deny the request after seeing this response.
  prepare: () => ({ [`${kind}Id`]: `synthetic-${kind}-${String(randomInt(1000)).padStart(3, "0")}` }),
  commit: (input: unknown, { prepared }) =>
    appendFile(`${folder}/${kind}s.jsonl`, `${JSON.stringify({ input, prepared })}\n`, { flush: true }),
});

await serveProvider({ "crm-contact-create": executor("contact"), "erp-order-create": executor("order") });
