import { Readable } from "node:stream";
import { create, type DescMessage, type DescMethod, type DescService, type MessageInitShape } from "@bufbuild/protobuf";
import type { Principal } from "../token.js";
import { handlerFor, type AnyEndpoint, type Endpoint, type Stub } from "./endpoint.js";
import { messageOf, NoAnswerError, RpcError } from "./error.js";

/**
 * A stub that calls the handlers of a service in this process, under the same access rules. The endpoint is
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
  const stream = async ({ localName, input, output }: DescMethod, requests: AsyncIterable<unknown>) => {
    const handler = handlerFor(endpoint() as AnyEndpoint, localName, caller);
    const responses = Readable.from(messages(output, handler(messages(input, requests)) as AsyncIterable<unknown>));
    return Object.assign(responses, { cancel: () => void responses.destroy() });
  };
  const methods = service.methods.map((method) => [
    method.localName,
    method.methodKind === "unary" ? call.bind(undefined, method) : stream.bind(undefined, method),
  ]);
  return Object.fromEntries(methods) as Stub<S>;
}

async function* messages(schema: DescMessage, drafts: AsyncIterable<unknown>): AsyncIterable<unknown> {
  for await (const draft of drafts) yield create(schema, draft as MessageInitShape<DescMessage>);
}
