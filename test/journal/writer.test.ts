import assert from "node:assert/strict";
import { create } from "@bufbuild/protobuf";
import { createJournalWriter } from "../../platform/journal-writer.js";
import { createLogger } from "../../platform/log.js";
import { BasisSchema, JournalService, Verdict } from "../../wire/gen/onceward/v1/journal_pb.js";
import { grpcMethod, messageBytesMax } from "../../wire/rpc/grpc-method.js";

describe("the journal's writer", () => {
  it("sends batches that the journal will read, however much providers say of their failures", async () => {
    const { requestSerialize } = grpcMethod(JournalService.method.commit);
    const sizes: number[] = [];
    const commit = async (request) => {
      sizes.push(requestSerialize(request).length);
      return { verdicts: request.transitions.map(() => Verdict.WRITTEN), records: [] };
    };
    const writer = createJournalWriter({ commit } as any, createLogger("silent"));
    const call = { basis: create(BasisSchema), invocationId: "package-invocation:a", attempt: 1 };
    const failed = { event: "no-outcome", note: "€".repeat(30_000) } as const;
    await Promise.all(Array.from({ length: 128 }, () => writer.move(call, failed)));
    assert.ok(Math.max(...sizes) <= messageBytesMax, String(sizes));
  });
});
