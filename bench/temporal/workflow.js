// Temporal bundles a workflow's code apart from the worker's.
import { proxyActivities } from "@temporalio/workflow";

export function pay(input, retries) {
  const retry = retries ? {} : { maximumAttempts: 1 };
  return proxyActivities({ startToCloseTimeout: "10s", retry }).effect(input);
}
