// Onceward's provider, on the compiled SDK.
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { openLedger, serveProvider, type Handler, type ProviderOptions } from "../../dist/sdk/provider/index.js";
import { ownSettings } from "../lib/child.js";
import { countedEffect } from "../lib/counted-effect.js";
import { effect } from "../lib/workload.js";

const { options, ledgerUrl } = ownSettings<{ options: ProviderOptions; ledgerUrl?: string }>();
const pay = countedEffect();
const ledger = ledgerUrl ? await openLedger(new pg.Pool({ connectionString: ledgerUrl })) : undefined;
const book: Handler = ledger?.transactional(pay) ?? pay;
// It gives no outcome, and the ledger can then prove that it had no effect.
const lose = Object.assign(() => Promise.reject(new Error("lost")), { recovery: book.recovery });
const slow: Handler = (input) => sleep(5000, effect(input));

await serveProvider({ pay, slow, book, lose }, { ...options, onError: () => undefined });
process.send?.("ready");
