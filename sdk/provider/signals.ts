const signals = ["SIGTERM", "SIGINT"] as const;
const closers = new Set<() => Promise<void>>();

function stopListening(): void {
  for (const signal of signals) process.off(signal, drainAll);
}

function drainAll(signal: NodeJS.Signals): void {
  // A second signal then ends the process at once.
  stopListening();
  // A program with a listener of its own has more to close, and decides for itself when to exit.
  const exits = process.listenerCount(signal) === 0;
  void Promise.allSettled([...closers].map((close) => close())).then(() => exits && process.exit());
}

/** Calls `close` when the process is told to stop. Gives the function that cancels this. */
export function closeOnSignal(close: () => Promise<void>): () => void {
  // Ahead of the program's listeners, because one added with `once` is gone after it has run.
  if (closers.size === 0) for (const signal of signals) process.prependListener(signal, drainAll);
  closers.add(close);
  return () => {
    closers.delete(close);
    if (closers.size === 0) stopListening();
  };
}
