import type { Json } from "../json/value.js";
import type { Step } from "./document.js";

/**
 * One template for a step and its condition. It gives null if the step is skipped, and otherwise an array of
 * its value, which is empty where JSON-e leaves the value out.
 */
export function stepTemplate(step: Step): Json {
  const value = "call" in step ? step.input : "let" in step ? step.let : null;
  // oxlint-disable-next-line unicorn/no-thenable -- a keyword of JSON-e
  return step.if === undefined ? [value] : { $if: step.if, then: [value] };
}

/** The names that later templates can use once the step has run or been skipped. */
export function namesBoundBy(step: Step): readonly string[] {
  if ("let" in step) return Object.keys(step.let);
  return "call" in step && step.as !== undefined ? [step.as] : [];
}
