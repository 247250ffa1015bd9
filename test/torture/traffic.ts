import { setTimeout as sleep } from "node:timers/promises";
import { actions, directCapabilities } from "./cast.js";
import type { Company } from "./company.js";
import { attempt, newCall, type Call, type Door } from "./doors.js";
import type { Attempt, History, Outcome } from "./history.js";
import type { Memory } from "./memory.js";
import type { Random } from "./random.js";
import type { CapabilityName, Script } from "./witness.js";

/** Calls in flight for each class of caller. So many fill the batches, which is what makes a call cheap. */
const usualPace = { batchedLanes: 96, httpLanes: 128, restMs: 0 };
/** A rare course costs ten times what a plain call does, and a long run has time for thousands even if their lanes rest. */
const longPace = { batchedLanes: 176, httpLanes: 228, restMs: 1000 };
const gatewayLanes = 8;
const agentLanes = 4;
const pauseMs = 50;
/** How long a caller keeps after one call. */
const patienceMs = 20_000;
/** A keyless call is recognised only by its record, so it is sent again only well before cleanup. */
const keylessRetryMsMax = 3000;

const failures: Script[] = ["slow", "fail-before", "fail-after", "break-contract", "mislead"];
const secondChances: Script[] = ["fail-once", "put-off", "straggle"];

/** One owner of ids, at one kind of door. Its doors change with its key. */
interface Caller {
  doors(): Door[];
  memory: Memory;
}

/** The steps that callers repeat, one for each lane. Those that wait for an outcome give up once `isOver`. */
export function trafficOf(history: History, company: Company, random: Random, isOver: () => boolean, isLong: boolean) {
  const { batchedLanes, httpLanes, restMs } = isLong ? longPace : usualPace;
  const callerOf = (name: "peer" | "holder" | "own" | "neighbour" | "client" | "tenant" | "agent" | "supervised") => ({
    doors: () => company[name].doors,
    memory: company.memoryOf(name),
  });
  const [peer, holder, own, neighbour] = [callerOf("peer"), callerOf("holder"), callerOf("own"), callerOf("neighbour")];
  const [client, tenant, agent] = [callerOf("client"), callerOf("tenant"), callerOf("agent")];
  const supervised = callerOf("supervised");
  const unary = { doors: () => company.holder.unaryDoors, memory: company.memoryOf("unary") };
  const classes = [peer, holder, own, neighbour];

  const send = (caller: Caller, call: Call, kind: Attempt["kind"]) =>
    attempt(history, random.pick(caller.doors()), call, kind);
  const begin = ({ memory }: Caller, capability: CapabilityName, script?: Script) =>
    memory.add(newCall(history, capability, script));

  /** Makes a call, and now and then sends it again: at once to another replica, afterwards, or with other input. */
  async function converse(caller: Caller, call: Call, oneIn: number) {
    const racing = random.oneIn(2 * oneIn) ? send(caller, call, "retry") : undefined;
    const outcome = await send(caller, call, "new");
    if (racing) await racing;
    if (outcome === "no-answer" || random.oneIn(oneIn)) await send(caller, call, "retry");
    if (random.oneIn(2 * oneIn)) await send(caller, call, "conflict");
    if (outcome !== "completed") await sleep(4 * pauseMs);
  }

  /** Sends a call until it is told one of `ends`. */
  async function persist(caller: Caller, call: Call, kind: "retry" | "again", ends: Outcome[], forMs = patienceMs) {
    let outcome = await send(caller, call, "new");
    while (!ends.includes(outcome) && !isOver() && Date.now() < call.madeAtMs + forMs) {
      await sleep(random.between(2, 10) * pauseMs);
      outcome = await send(caller, call, kind);
    }
    return outcome;
  }

  function plainCapability(): CapabilityName {
    if (random.oneIn(100)) return random.pick(directCapabilities);
    return random.oneIn(20) ? "look" : "charge";
  }
  const batched = (caller: Caller) => () => converse(caller, begin(caller, plainCapability()), 30);

  const each = (scripts: Script[]) =>
    directCapabilities.flatMap((name) => scripts.map((script) => [name, script] as const));
  const oddities = random.deal(each(failures));
  function odd() {
    const caller = random.pick(classes);
    return converse(caller, begin(caller, ...oddities.next().value), 1);
  }

  const slowCourses = random.deal([
    ...each(secondChances),
    ["pay", "accept"],
    ["pay", "accept-in-vain"],
    ["book", "straggle"],
  ] as const);
  /** Two workers have the same job, and each asks for another try until it is done. */
  async function tryAgain() {
    const caller = random.pick([...classes, unary]);
    const [capability, script] = slowCourses.next().value;
    const call = begin(caller, capability, script);
    await Promise.all([0, 1].map(() => persist(caller, call, "again", ["completed", "compensated"])));
  }

  /** It stops at any status but 409, 429 and 5xx. */
  async function plainClient() {
    const course = random.oneIn(200)
      ? random.pick([oddities, slowCourses]).next().value
      : ([plainCapability(), "plain"] as const);
    const call = begin(client, course[0], course[1]);
    const outcome = await persist(client, call, "retry", [
      "completed",
      "aborted",
      "compensated",
      "conflict",
      "turned-away",
    ]);
    if (outcome !== "completed") await sleep(4 * pauseMs);
  }

  const actionScript = () => (random.oneIn(20) ? random.pick([...failures, "put-off", "accept"] as const) : "plain");
  const brokered = (caller: Caller) => async () => {
    await converse(caller, begin(caller, random.pick(actions), actionScript()), 4);
    await sleep(2 * pauseMs);
  };

  async function keyless() {
    const call = newCall(history, random.pick(actions), actionScript());
    const sendAs = (kind: "new" | "retry") => attempt(history, random.pick(company.agent.keylessDoors), call, kind);
    await Promise.all([sendAs("new"), random.oneIn(4) && sendAs("retry")]);
    if (Date.now() < call.madeAtMs + keylessRetryMsMax) await sendAs("retry");
    await sleep(2 * pauseMs);
  }

  async function callUnary() {
    await send(
      unary,
      begin(unary, random.pick(directCapabilities), random.oneIn(10) ? random.pick(failures) : "plain"),
      "new",
    );
    await send(unary, unary.memory.recall()!, random.pick(["retry", "retry", "status", "query", "conflict"] as const));
    await sleep(2 * pauseMs);
  }

  /** As a job queue delivers a job again, however long after. */
  const repeat = (caller: Caller) => async () => {
    const call = caller.memory.recall();
    if (call) await send(caller, call, random.pick(["retry", "again", "again", "conflict"] as const));
    await sleep(pauseMs);
  };

  async function hangUp() {
    const call = newCall(history, "charge", "slow");
    await attempt(history, random.pick(company.holder.impatientDoors), call);
    await send(unary, call, "retry");
    await sleep(10 * pauseMs);
  }

  async function needCompensation() {
    await send(own, begin(own, "reserve", "fail-after"), "new");
    await sleep(40 * pauseMs);
  }

  const askPerson = () => persist(supervised, begin(supervised, "charge"), "retry", ["completed"], patienceMs / 4);

  const probes = random.deal(company.strangers.doors);
  async function pry() {
    await attempt(history, probes.next().value, newCall(history, "charge"), random.pick(["new", "status"] as const));
    await sleep(2 * pauseMs);
  }

  const times = <T>(count: number, step: T) => Array.from({ length: count }, () => step);
  const rare: (() => Promise<unknown>)[] = [
    ...times(gatewayLanes, brokered(tenant)),
    ...times(agentLanes, brokered(agent)),
    ...[...classes, client, tenant, tenant, agent, agent, unary, supervised].map(repeat),
    ...times(12, tryAgain),
    ...times(4, askPerson),
    ...times(3, odd),
    ...times(3, callUnary),
    keyless,
    hangUp,
    needCompensation,
    pry,
  ];
  return [
    ...classes.flatMap((caller) => times(batchedLanes, batched(caller))),
    ...times(httpLanes, plainClient),
    ...rare.map((step) => () => step().then(() => sleep(restMs))),
  ];
}
