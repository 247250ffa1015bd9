import { randomUUID } from "node:crypto";

export interface Payment {
  readonly id: string;
  readonly amount: number;
}

export interface Receipt extends Payment {
  readonly receipt: string;
}

const note = "Payment for the services listed on the invoice of last month, thanks.";

/** About 300 bytes of JSON when `id` is a UUID. Its members are not in canonical order, as a caller's would not be. */
export const makeInput = (id: string, overrides?: object): Payment =>
  ({
    id,
    account: "acct_0123456789",
    amount: 1250,
    currency: "EUR",
    recipient: { name: "Example Recipient", email: "recipient@example.com" },
    tags: ["invoice", "monthly", "priority"],
    note,
    ...overrides,
  }) as Payment;

/** The receipt is new on every run, so a caller can tell a replay from a second effect. */
export const effect = ({ id, amount }: Payment): Receipt => ({ id, amount, receipt: randomUUID() });

const closed = (properties: object, optional: object = {}): object => ({
  type: "object",
  required: Object.keys(properties),
  additionalProperties: false,
  properties: { ...properties, ...optional },
});

const id = { type: "string", minLength: 1, maxLength: 64 };
const amount = { type: "integer", minimum: 1, maximum: 1_000_000 };

export const schemas = {
  "input.json": closed(
    {
      id,
      account: { type: "string", pattern: "^acct_[0-9]+$" },
      amount,
      currency: { enum: ["EUR", "USD", "GBP"] },
      recipient: closed({ name: { type: "string", maxLength: 200 }, email: { type: "string", format: "email" } }),
      tags: { type: "array", maxItems: 16, items: { type: "string", maxLength: 32 } },
      note: { type: "string", maxLength: 1000 },
    },
    { lines: { type: "array", items: closed({ sku: { type: "string" }, quantity: { type: "integer" } }) } },
  ),
  "output.json": closed({ id, amount, receipt: { type: "string", minLength: 36, maxLength: 36 } }),
};
