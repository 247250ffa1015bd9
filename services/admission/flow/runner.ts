import type { Flow, Step } from "../../../core/flow/document.js";
import { namesBoundBy, stepTemplate } from "../../../core/flow/step-template.js";
import { valueAt } from "../../../core/json/pointer.js";
import type { Json } from "../../../core/json/value.js";
import { fail, ok, type Result } from "../../../core/result.js";
import { untilDeadline } from "../base/until-deadline.js";
import { Renderer } from "./renderer.js";

const contextLengthMax = 8 * 1024 * 1024;
/** Once every step has run, a late output still turns a call in doubt into a completed one. */
const outputGraceMs = 5000;

export interface FlowRun {
  readonly input: Json;
  /** `key` is the same for every attempt at one invocation, to be sent upstream. `deadline` is RFC 3339 text. */
  readonly invocation: { readonly id: string; readonly key: string; readonly deadline: string };
  readonly admittedAtMs: number;
  readonly deadlineMs: number;
  readonly signal: AbortSignal;
  /** Bounds its own time. Its error becomes part of the Flow's, so it must hold no caller's data. */
  readonly call: (name: string, input: Json, stepIndex: number) => Promise<Result<Json>>;
  /** Awaited when every step has run, and the output then could not be rendered. */
  readonly onOutputLost?: () => Promise<void>;
}

export interface FlowRunner {
  /** Pass the same `flow` object for every call of one Flow: runaways are told apart by it. */
  run(flow: Flow, run: FlowRun): Promise<Result<Json>>;
  close(): Promise<void>;
}

export function createFlowRunner(): FlowRunner {
  const renderer = new Renderer();
  return {
    run: (flow, run) => new Execution(renderer, flow, run).toEnd(),
    close: () => renderer.close(),
  };
}

class Execution {
  readonly #renderer: Renderer;
  readonly #flow: Flow;
  readonly #run: FlowRun;
  /** The members of the context as JSON text, so that each value is serialized once. */
  #members: string;

  constructor(renderer: Renderer, flow: Flow, run: FlowRun) {
    this.#renderer = renderer;
    this.#flow = flow;
    this.#run = run;
    const { input, invocation, admittedAtMs } = run;
    this.#members = JSON.stringify({ input, invocation, now: new Date(admittedAtMs).toISOString() }).slice(1, -1);
  }

  async toEnd(): Promise<Result<Json>> {
    for (const [index, step] of this.#flow.steps.entries()) {
      const values = await this.#runStep(step, index);
      if (!values.ok) return fail(`at /steps/${index}: ${values.error}`);
      for (const name of namesBoundBy(step)) {
        this.#members += `,"${name}":${JSON.stringify(valueAt(values.value, `/${name}`) ?? null)}`;
      }
    }
    const output = await this.#render(this.#flow.output, Math.max(this.#run.deadlineMs, Date.now() + outputGraceMs));
    if (output.ok) return output;
    await this.#run.onOutputLost?.();
    return fail(`at /output: ${output.error}`);
  }

  /** Gives the values that the step binds, by name. */
  async #runStep(step: Step, index: number): Promise<Result<Json>> {
    const { deadlineMs, signal, call } = this.#run;
    const rendered = await this.#render(stepTemplate(step), deadlineMs);
    if (!rendered.ok || rendered.value === null) return rendered;
    const [value = null] = rendered.value as Json[];
    if ("let" in step) return ok(value);
    if ("fail" in step) return fail(step.fail);

    if (signal.aborted || Date.now() >= deadlineMs) return this.#stopped();
    const reply = await call(step.call, value, index);
    if (!reply.ok) return fail(`${step.call} failed: ${reply.error}`);
    return ok(step.as === undefined ? null : { [step.as]: reply.value });
  }

  #stopped(): Result<never> {
    return fail(this.#run.signal.aborted ? "the Flow was stopped" : "the deadline has passed");
  }

  async #render(template: Json, untilMs: number): Promise<Result<Json>> {
    if (this.#members.length > contextLengthMax) {
      return fail(`the input and the named results exceed ${contextLengthMax} characters`);
    }
    const text = await untilDeadline(untilMs, this.#run.signal, (ended) => {
      const job = { template: JSON.stringify(template), context: `{${this.#members}}`, isWanted: () => !ended.aborted };
      return new Promise<Result<string>>((resolve, reject) => {
        const giveUp = (): void => resolve(this.#stopped());
        if (ended.aborted) return giveUp();
        ended.addEventListener("abort", giveUp);
        this.#renderer.render(this.#flow, job).then(resolve, reject);
      });
    });
    return text.ok ? ok(JSON.parse(text.value) as Json) : text;
  }
}
