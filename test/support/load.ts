/** Repeats `step` in several lanes at once. `stop` waits for the steps under way, and rejects if any failed. */
export function startLoad(lanes: number, step: (lane: number) => Promise<unknown>) {
  let stopped = false;
  const running = Promise.all(
    Array.from({ length: lanes }, async (_, lane) => {
      while (!stopped) await step(lane);
    }),
  );
  running.catch(() => (stopped = true));
  return {
    async stop() {
      stopped = true;
      await running;
    },
  };
}

/** How often each value occurs. */
export function tally(values: readonly string[]) {
  const counts: Record<string, number> = {};
  for (const value of values) counts[value] = (counts[value] ?? 0) + 1;
  return counts;
}

export const repeated = (values: readonly string[]) =>
  Object.entries(tally(values)).flatMap(([value, count]) => (count > 1 ? [value] : []));
