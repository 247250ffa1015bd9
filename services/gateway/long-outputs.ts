import { noRoom } from "../../platform/answer-room.js";
import type { Relay } from "./relay.js";
import type { Gateway } from "./replica.js";

/**
 * Admission leaves a long output out of a repeat. This gives `work` a view of the gateway that fetches it once `reader`
 * has room, and keeps that room until the work has ended and a door counts the answer.
 */
export async function withLongOutputs<T>(
  gateway: Gateway,
  reader: string,
  work: (gateway: Gateway) => Promise<T>,
): Promise<T> {
  const { relay, workload } = gateway;
  let takenBytes = 0;
  // A refused call is looked up once more, and that must not wait all over again.
  let foundNoRoom = false;

  const send: Relay["send"] = async (call, workMs, onNotice) => {
    const answer = await relay.send(call, workMs, onNotice);
    if (answer.outcome !== "completed" || !answer.outputBytes) return answer;
    foundNoRoom ||= !(await workload.answers.take(reader, answer.outputBytes));
    if (foundNoRoom) {
      const { refusal: code, detail } = noRoom;
      const { capabilityId = "", invocationId = "" } = call;
      gateway.refusals.note({ caller: reader, capabilityId, invocationId, code, detail, remedy: "" });
      return { outcome: "refused", code, retryable: true, detail };
    }
    takenBytes += answer.outputBytes;
    const read = await workload.answers.fetch(answer.outputBytes, () =>
      relay.send({ ...call, input: "", wantsLongOutput: true }, 0),
    );
    if (read.outcome === "refused") return read;
    const isSame = read.outcome === "completed" && read.outputDigest === answer.outputDigest;
    return isSame ? { ...answer, output: read.output } : answer;
  };

  try {
    return await work({ ...gateway, relay: { ...relay, send } });
  } finally {
    if (takenBytes > 0) workload.answers.handOver(reader, takenBytes);
  }
}
