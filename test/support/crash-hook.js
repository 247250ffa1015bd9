// Preloaded into a process under test, which then stops itself at the crash point that its parent names.
import { subscribe } from "node:diagnostics_channel";

let armed;

subscribe("onceward:crash-point", (point) => {
  if (point !== armed?.point) return;
  const { signal } = armed;
  armed = undefined;
  process.kill(process.pid, signal);
});

process.on("message", (message) => {
  if (!message?.point) return;
  armed = message;
  process.send("armed");
});
// A parent that was killed cannot clean up.
process.on("disconnect", () => process.kill(process.pid, "SIGKILL"));
process.channel?.unref();
