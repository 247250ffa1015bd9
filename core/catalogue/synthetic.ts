import type { JsonObject } from "../json/value.js";
import { schemaVersionOf, type Action, type Catalogue } from "./documents.js";

const closedObject = (properties: JsonObject): JsonObject => ({
  type: "object",
  additionalProperties: false,
  required: Object.keys(properties),
  properties,
});

const common = {
  schemaVersion: schemaVersionOf("action"),
  version: "1.0.0",
  resourceBounds: { maxRequestBytes: 512, maxResponseBytes: 512, maxExecutionMs: 1000, maxInvocations: 1 },
  evidenceContract: {
    required: true,
    allowedSinkTypes: ["SYNTHETIC_MEMORY"],
    receiptSchemaVersion: schemaVersionOf("broker-receipt"),
    correlationMode: "SHA256_SANITIZED",
  },
  limitations: [
    "LOCAL_SYNTHETIC_VALIDATION_ONLY",
    "NO_LIVE_PROVIDER_OR_CREDENTIAL_USE",
    "CATALOGUE_ADMISSION_DOES_NOT_ESTABLISH_SAFETY",
    "SYNCHRONOUS_PREPARE_BOUND_ONLY_NO_CANCELLATION",
    "IN_MEMORY_REPLAY_RESERVATION_ONLY",
  ],
  activationState: "INACTIVE",
} as const satisfies Partial<Action>;

/** Catalogue 1.0.0, with the digests under which it was published. */
export const syntheticCatalogue: Catalogue = {
  schemaVersion: schemaVersionOf("catalogue"),
  catalogueId: "chimpmaera.local/synthetic-actions",
  version: "1.0.0",
  activationDefault: "INACTIVE",
  actions: [
    {
      ...common,
      actionId: "crm.contact.create",
      resource: "synthetic.crm.contact",
      requestSchema: closedObject({
        email: { type: "string", minLength: 3, maxLength: 120, pattern: "^[^@\\s]+@example\\.test$" },
        name: { type: "string", minLength: 1, maxLength: 80 },
      }),
      responseSchema: closedObject({ contactId: { type: "string", pattern: "^synthetic-contact-[0-9]{3}$" } }),
      digest: "8a032b1057fcd5c10497877cbb53ceadbd9f76fba899c630855ed5019045c24a",
    },
    {
      ...common,
      actionId: "erp.order.create",
      resource: "synthetic.erp.order",
      requestSchema: closedObject({
        quantity: { type: "integer", minimum: 1, maximum: 100 },
        sku: { type: "string", minLength: 3, maxLength: 32, pattern: "^SYN-[A-Z0-9-]+$" },
      }),
      responseSchema: closedObject({ orderId: { type: "string", pattern: "^synthetic-order-[0-9]{3}$" } }),
      digest: "a20f5c9b60cbb9af1d098ae31c5f3e46e37722c6a9548b9f25b331c0287b98ab",
    },
  ],
  digest: "bb0060a254f450684bd17f6559d267d6f02d225c4c4d37479c3010c60d1b8427",
};
