import { setTimeout as sleep } from "node:timers/promises";
import { actions, directCapabilities } from "./cast.js";
import type { Company } from "./company.js";
import { attempt, freshRetryMsMax, isKeyless, newCall, type Call, type Door } from "./doors.js";
import type { History } from "./history.js";
import type { Random } from "./random.js";
import type { CapabilityName, Script } from "./witness.js";

/** Calls in flight for each class of caller. So many fill the batches, which is what makes a call cheap. */
const batchedLanes = 192;
const gatewayLanes = 8;
const agentLanes = 2;
const pauseMs = 50;
/** About a replay window's worth, so that a resend can meet a record, the floor or the window's end. */
const rememberedCalls = 512;

const scripts: Script[] = ["slow", "fail-before", "fail-after", "break-contract", "mislead"];

/** The steps that callers repeat, one for each lane. */
export function trafficOf(history: History, company: Company, random: Random): (() => Promise<unknown>)[] {
  /** Makes a call, and now and then sends it again: at once to another replica, afterwards, or with other input. */
  async function converse(doors: Door[], call: Call, oneIn: number) {
    const send = (kind: "new" | "retry" | "conflict") => attempt(history, random.pick(doors), call, kind);
    const racing = random.oneIn(2 * oneIn) ? send("retry") : undefined;
    const outcome = await send("new");
    if (racing) await racing;
    const isInTime = () => Date.now() < call.madeAtMs + freshRetryMsMax;
    if ((outcome === "no-answer" || random.oneIn(oneIn)) && isInTime()) await send("retry");
    // With no key, other arguments are another call.
    const canConflict = doors[0]!.name !== "mcp" || !isKeyless(call);
    if (canConflict && random.oneIn(2 * oneIn) && isInTime()) await send("conflict");
    if (outcome !== "completed") await sleep(4 * pauseMs);
  }

  function plainCapability(): CapabilityName {
    if (random.oneIn(100)) return random.pick(directCapabilities);
    return random.oneIn(20) ? "look" : "charge";
  }

  const batched = (caller: () => { doors: Door[] }) => () =>
    converse(caller().doors, newCall(history, plainCapability()), 30);
  const classes = [() => company.peer, () => company.holder, () => company.own, () => company.neighbour];

  const oddities = random.deal(directCapabilities.flatMap((name) => scripts.map((script) => [name, script] as const)));
  const odd = () => converse(random.pick(classes)().doors, newCall(history, ...oddities.next().value), 1);

  const brokered = (doors: Door[]) => async () => {
    await converse(doors, newCall(history, random.pick(actions), random.oneIn(20) ? random.pick(scripts) : "plain"), 4);
    await sleep(2 * pauseMs);
  };

  const remembered: Call[] = [];
  async function unary() {
    const door = random.pick(company.rpc.doors);
    const script = random.oneIn(10) ? random.pick(scripts) : "plain";
    const call = newCall(history, random.pick(directCapabilities), script);
    if (remembered.push(call) > rememberedCalls) remembered.shift();
    await attempt(history, door, call);
    await attempt(
      history,
      door,
      random.pick(remembered),
      random.pick(["retry", "retry", "status", "conflict"] as const),
    );
    await sleep(2 * pauseMs);
  }

  async function hangUp() {
    const call = newCall(history, "charge", "slow");
    await attempt(history, random.pick(company.impatient.doors), call);
    await attempt(history, random.pick(company.rpc.doors), call, "retry");
    await sleep(10 * pauseMs);
  }

  async function needCompensation() {
    await attempt(history, random.pick(company.own.doors), newCall(history, "reserve", "fail-after"));
    await sleep(40 * pauseMs);
  }

  const probes = random.deal(company.strangers.doors);
  async function pry() {
    await attempt(history, probes.next().value, newCall(history, "charge"), random.pick(["new", "status"] as const));
    await sleep(2 * pauseMs);
  }

  const times = <T>(count: number, step: T) => Array.from({ length: count }, () => step);
  return [
    ...classes.flatMap((caller) => times(batchedLanes, batched(caller))),
    ...times(gatewayLanes, brokered(company.tenant.doors)),
    ...times(agentLanes, brokered(company.agent.doors)),
    ...times(3, odd),
    ...times(3, unary),
    hangUp,
    needCompensation,
    pry,
  ];
}
