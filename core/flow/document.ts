import { isReadMethod } from "../base/http-target.js";
import { parseBaseCapability } from "../base/registry.js";
import { problemAt, toPointer } from "../json/pointer.js";
import { isJsonObject, type Json, type JsonObject, type Problem } from "../json/value.js";
import { fail, ok, type Result } from "../result.js";
import { httpTemplateProblem } from "./http-step.js";

const flowStepsMax = 64;

export interface CallStep {
  /** A base capability, or the short name of a package capability. */
  readonly call: string;
  readonly input: Json;
  readonly as?: string;
  readonly if?: string;
}

export interface LetStep {
  readonly let: JsonObject;
  readonly if?: string;
}

/** Ends the Flow with no output. The reason is literal text, so it never holds a caller's data. */
export interface FailStep {
  readonly fail: string;
  readonly if?: string;
}

export type Step = CallStep | LetStep | FailStep;

/** A checked Flow document. It is still the JSON that its author wrote. */
export interface Flow {
  readonly steps: readonly Step[];
  readonly output: Json;
}

const flowMembers = ["$schema", "description", "steps", "output"];
const stepMembers = { call: ["input", "as"], let: [], fail: [] } as const;
const stepKinds = ["call", "let", "fail"] as const;
const reservedNames = ["input", "invocation", "now", "true", "false", "null", "in"];

const under = (pointer: string, inner: Problem | undefined): Problem | undefined =>
  inner && { pointer: pointer + inner.pointer, message: inner.message };

export function parseFlow(value: Json): Result<Flow, Problem> {
  const found = flowProblem(value);
  return found ? fail(found) : ok(value as unknown as Flow);
}

/** Every capability that the Flow can call, sorted. */
export const flowCalls = (flow: Flow): readonly string[] =>
  [...new Set(callSteps(flow).map(({ call }) => call))].sort();

/** Whether every `http.request` in the Flow is a GET or a HEAD. */
export const flowOnlyReads = (flow: Flow): boolean =>
  callSteps(flow).every(({ call, input }) => call !== "http.request" || isReadMethod((input as JsonObject).method));

const callSteps = (flow: Flow): CallStep[] => flow.steps.filter((step) => "call" in step);

function flowProblem(flow: Json): Problem | undefined {
  if (!isJsonObject(flow)) return problemAt('a Flow is an object with "steps" and "output"');
  const stray = memberProblem(flow, flowMembers);
  if (stray) return stray;
  if (flow.output === undefined) return problemAt('a Flow needs an "output"');
  if (!Array.isArray(flow.steps) || flow.steps.length > flowStepsMax) {
    return problemAt(`write an array of at most ${flowStepsMax} steps`, "steps");
  }
  const taken = new Set(reservedNames);
  for (const [index, step] of (flow.steps as Json[]).entries()) {
    const found = under(`/steps/${index}`, stepProblem(step, taken));
    if (found) return found;
  }
  return undefined;
}

function memberProblem(object: JsonObject, allowed: readonly string[]): Problem | undefined {
  const unknown = Object.keys(object).find((name) => !allowed.includes(name));
  if (unknown !== undefined) return problemAt(`unknown member; expected one of ${allowed.join(", ")}`, unknown);
  const notText = ["$schema", "description", "if", "fail"].find(
    (name) => name in object && (typeof object[name] !== "string" || object[name] === ""),
  );
  return notText === undefined ? undefined : problemAt("write a string that is not empty", notText);
}

function stepProblem(step: Json, taken: Set<string>): Problem | undefined {
  const kind = isJsonObject(step) ? stepKinds.find((name) => name in step) : undefined;
  if (!isJsonObject(step) || kind === undefined) return problemAt('a step is an object with "call", "let" or "fail"');
  const stray = memberProblem(step, [kind, ...stepMembers[kind], "if", "description"]);
  if (stray) return stray;
  switch (kind) {
    case "call":
      return callProblem(step) ?? (step.as === undefined ? undefined : under("/as", claimName(step.as, taken)));
    case "let":
      if (!isJsonObject(step.let)) return problemAt("write an object of names and their templates", "let");
      return Object.keys(step.let)
        .map((name) => under(toPointer(["let", name]), claimName(name, taken)))
        .find((found) => found !== undefined);
    case "fail":
      return undefined;
  }
}

function callProblem({ call, input }: JsonObject): Problem | undefined {
  if (typeof call !== "string" || !/^[a-z0-9][a-z0-9_./-]{0,192}$/.test(call)) {
    return problemAt("write the literal name of a capability: http.request, log.write, NAME or PACKAGE/NAME", "call");
  }
  // The name of a package capability has no dot.
  const base = call.includes(".") ? parseBaseCapability(call) : undefined;
  if (base?.ok === false) return problemAt(base.error, "call");
  if (input === undefined) return problemAt('a call needs an "input"');
  return call === "http.request" ? under("/input", httpTemplateProblem(input)) : undefined;
}

function claimName(name: Json, taken: Set<string>): Problem | undefined {
  if (typeof name !== "string" || !/^[A-Za-z][A-Za-z0-9_]{0,63}$/.test(name)) {
    return problemAt("a name is 1 to 64 letters, digits and _, led by a letter");
  }
  if (taken.has(name)) return problemAt(`the name "${name}" is taken`);
  taken.add(name);
  return undefined;
}
