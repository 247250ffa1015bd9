// Preloaded into a process under test. Its parent can then set its wall clock off from the true one.
const TrueDate = Date;
let offsetMs = 0;
const now = () => TrueDate.now() + offsetMs;

globalThis.trueNow = TrueDate.now;
globalThis.Date = new Proxy(TrueDate, {
  construct: (target, args, newTarget) => Reflect.construct(target, args.length > 0 ? args : [now()], newTarget),
  get: (target, name) => (name === "now" ? now : target[name]),
});

process.on("message", (message) => (offsetMs = message?.clockOffsetMs ?? offsetMs));
process.channel?.unref();
