// Preloaded into a host. It answers each SIGUSR2 with the most processor time that one turn of the event loop has
// taken since the last. The time is the main thread's own, so other programs and the collector's helpers don't count.
import { readFileSync, writeFileSync } from "node:fs";

const usedMs = () => Number.parseInt(readFileSync("/proc/thread-self/schedstat", "utf8")) / 1e6;
let [lastMs, longestMs] = [usedMs(), 0];

function note() {
  const nowMs = usedMs();
  longestMs = Math.max(longestMs, nowMs - lastMs);
  lastMs = nowMs;
}

setInterval(note, 1).unref();
process.on("SIGUSR2", () => {
  note();
  writeFileSync(process.env.BENCH_TURN_FILE, String(longestMs));
  longestMs = 0;
});
