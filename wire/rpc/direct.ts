import { create, type DescMethod, type DescService, type MessageInitShape } from "@bufbuild/protobuf";
import type { Principal } from "../token.js";
import { handlerFor, type AnyEndpoint, type Endpoint, type Stub } from "./endpoint.js";
import { messageOf, NoAnswerError, RpcError } from "./error.js";

/**
 * A stub that calls the unary handlers of a service in this process, under the same access rules. The endpoint is
 * looked up on each call, so that two services can each be given a stub of the other.
 */
export function directStub<S extends DescService>(service: S, endpoint: () => Endpoint<S>, caller: Principal): Stub<S> {
  const call = async ({ localName, input, output }: DescMethod, request: MessageInitShape<typeof input>) => {
    try {
      const handler = handlerFor(endpoint() as AnyEndpoint, localName, caller);
      return create(output, (await handler(create(input, request))) as MessageInitShape<typeof output>);
    } catch (cause) {
      throw new NoAnswerError(cause instanceof RpcError ? cause.code : "internal", messageOf(cause), { cause });
    }
  };
  const methods = service.methods.map((method) => [method.localName, call.bind(undefined, method)]);
  return Object.fromEntries(methods) as Stub<S>;
}
