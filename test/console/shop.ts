import { existsSync } from "node:fs";
import { Home, type Run } from "../support/home.js";
import { createDatabaseUrl } from "../support/postgres.js";

const manifest = {
  name: "shop",
  description: "Payouts to customers.",
  run: "provider.ts",
  capabilities: {
    pay: {
      description: "Pays an amount out to a customer's bank.",
      scope: "peer",
      input: "schemas/input.json",
      effects: { payout: { class: "irreversible-external", reconcile: false } },
      keep: ["/order", "/amount"],
    },
  },
};

const inputSchema = {
  type: "object",
  required: ["order", "amount"],
  properties: {
    order: { type: "string" },
    amount: { type: "integer", description: "In cents." },
    line: { enum: ["good", "dead"] },
  },
};

export const markup = `<img src="/mark.svg" id="planted">`;

const provider = `import { appendFileSync } from "node:fs";
import { serveProvider } from "onceward/provider";
await serveProvider({ pay({ order, line }) {
  appendFileSync("../payouts", order + "\\n");
  if (line === "dead") throw new Error(${JSON.stringify(`the bank hung up ${markup}`)});
  return { paid: order };
} });`;

/** `onceward dev` on a package whose provider writes each payout to a file. */
export class Shop extends Home {
  dev!: Run;

  async open(): Promise<void> {
    this.copyExample("echo");
    this.write("echo/onceward.json", JSON.stringify(manifest));
    this.write("echo/schemas/input.json", JSON.stringify(inputSchema));
    this.write("echo/provider.ts", provider);
    // A new embedded database takes most of a minute on a loaded machine.
    const url = await createDatabaseUrl();
    this.dev = this.start(["dev", "echo", "--port", "0", ...(url ? ["--database-url", url] : [])]);
    await this.dev.says(/ready[^]*capabilities pay/);
  }

  payouts(): string[] {
    return existsSync(this.path("payouts")) ? this.read("payouts").trimEnd().split("\n") : [];
  }
}

/** The last link that a command has printed. */
export const newestLink = ({ stdout, stderr }: Run): URL =>
  new URL((stdout + stderr).match(/http:\S+#token=[\w-]+/g)!.at(-1)!);
