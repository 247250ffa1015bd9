import { InspectionService } from "../../wire/gen/onceward/v1/inspection_pb.js";
import type { Endpoint, Stub } from "../../wire/rpc/endpoint.js";
import { NoAnswerError, RpcError } from "../../wire/rpc/error.js";
import type { Principal } from "../../wire/token.js";
import type { AuthorityLog } from "./authority-log.js";

/** The journal does not know who the operator is, so its views are served from here. */
export function guardedInspection(
  authority: AuthorityLog,
  journal: Stub<typeof InspectionService>,
): Endpoint<typeof InspectionService> {
  const guarded =
    <Request, Response>(ask: (request: Request) => Promise<Response>) =>
    async (request: Request, caller: Principal): Promise<Response> => {
      await authority.viewedBy(caller);
      return ask(request).catch((error: unknown) => {
        throw error instanceof NoAnswerError && error.code === "invalid-argument"
          ? new RpcError(error.code, error.message)
          : error;
      });
    };
  return {
    service: InspectionService,
    access: {
      listCalls: "any-key",
      getTimeline: "any-key",
      getHealth: "any-key",
      listRefusals: "any-key",
      getActivity: "any-key",
    },
    handlers: {
      listCalls: guarded(journal.listCalls),
      getTimeline: guarded(journal.getTimeline),
      getHealth: guarded(journal.getHealth),
      listRefusals: guarded(journal.listRefusals),
      getActivity: guarded(journal.getActivity),
    },
  };
}
