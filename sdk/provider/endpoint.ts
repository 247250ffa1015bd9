import { ProviderService, type Call, type CallContext } from "../../wire/gen/onceward/v1/provider_pb.js";
import type { Endpoint } from "../../wire/rpc/endpoint.js";
import { RpcError } from "../../wire/rpc/error.js";
import { answerStream } from "../../wire/rpc/serve-stream.js";
import { ReceivedCall, type Host } from "./call.js";
import type { Withhold } from "./handlers.js";
import { evidenceOf, reconcile } from "./reconcile.js";
import { failureText } from "./reply.js";
import type { Report } from "./report.js";
import type { Routes } from "./routes.js";
import type { Reply, Runner } from "./runner.js";

export interface EndpointParts {
  readonly routes: Routes;
  readonly runner: Runner;
  readonly host: Host;
  readonly report: Report;
  readonly draining: AbortSignal;
  readonly withhold: Withhold | undefined;
}

interface Named {
  readonly context?: CallContext | undefined;
  readonly call?: Call | undefined;
}

function partsOf({ context, call }: Named): [CallContext, Call] {
  if (!context || !call) throw new RpcError("invalid-argument", "a call and its context are both required");
  return [context, call];
}

export function providerEndpoint({
  routes,
  runner,
  host,
  report,
  draining,
  withhold,
}: EndpointParts): Endpoint<typeof ProviderService> {
  const identify = (request: Named): ReceivedCall => new ReceivedCall(host, ...partsOf(request));
  return {
    service: ProviderService,
    access: {
      describe: ["admission", "reconciler"],
      execute: ["admission"],
      prepare: ["admission"],
      commit: ["admission"],
      channel: ["admission"],
      fence: ["reconciler"],
      reconcile: ["reconciler"],
      dispose: ["reconciler"],
    },
    handlers: {
      describe: () => describe(routes, withhold),
      execute: async (request) => ({ reply: await runner.run(...partsOf(request)) }),
      prepare: (request) => runner.prepare(...partsOf(request)),
      commit: async (request) => ({ reply: await runner.run(...partsOf(request)) }),
      channel: (requests) =>
        answerStream({
          requests,
          draining,
          sizeOf: ({ output, failure }: Reply) => output.length + failure.length,
          start({ contexts, calls }) {
            // Checked first, so that a malformed batch starts none of its calls.
            if (calls.some((call) => call.context >= contexts.length)) {
              throw new RpcError("invalid-argument", "a call names a context that its batch lacks");
            }
            return calls.map((call) => runner.run(contexts[call.context] as CallContext, call));
          },
        }),
      async fence(request) {
        const call = identify(request);
        // By a clock that is ahead, a call from before the ledger would seem to be one that the ledger must have seen.
        const startedAt = new Date(request.startedAtMs - Math.max(0, request.nowMs - Date.now()));
        return { fenced: (await routes.ledger?.fence(call, startedAt)) ?? false };
      },
      async reconcile(request) {
        const finding = await reconcile(routes, identify(request), report);
        return { evidence: JSON.stringify(evidenceOf(finding, new Date())), output: finding.output };
      },
      dispose: async (request) => ({
        disposed: await dispose({ routes, runner, report }, identify(request), request),
      }),
    },
  };
}

async function describe({ offered }: Routes, withhold: Withhold | undefined) {
  const reasons = await withhold?.();
  const offers = [];
  const withheld: Record<string, string> = {};
  for (const { capability } of offered.values()) {
    const reason = reasons?.get(capability.name);
    if (reason === undefined) offers.push({ capabilityId: capability.id, contractDigest: capability.contract.digest });
    else withheld[capability.id] = failureText(reason);
  }
  return { offers, withheld, channel: true, volatile: withhold !== undefined };
}

async function dispose(
  { routes, runner, report }: Pick<EndpointParts, "routes" | "runner" | "report">,
  call: ReceivedCall,
  { effectRef, resourceKey }: { readonly effectRef: string; readonly resourceKey: string },
): Promise<boolean> {
  const disposer = routes.routeOf(call.capabilityId)?.dispose.get(effectRef);
  // Read first: a handler that ends during the disposal may have made its resource after the disposer looked.
  const unfinished = runner.mayStillCreate(call.key);
  try {
    if (!disposer) throw new Error(`${call.capabilityId} has no disposer for ${effectRef}`);
    await disposer(call, resourceKey);
    return !unfinished;
  } catch (error) {
    report(error, call);
    return false;
  }
}
