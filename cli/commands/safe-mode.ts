import { adminCommand, applied } from "../admin.js";
import { yesOption } from "../options.js";
import { confirm } from "../terminal.js";

const on = adminCommand(
  {
    usage: "on",
    about: "Refuse every call and cut off every provider. Calls under way may end unknown. Grants are kept.",
    example: "onceward safe-mode on --yes",
    options: [yesOption],
  },
  async (admin, flags) => {
    await confirm("Refuse every call, and cut off those under way?", flags);
    return applied(await admin.submit({ kind: "enter-safe-mode" }), "Safe mode is on.");
  },
);

const off = adminCommand(
  { usage: "off", about: "Serve calls again.", example: "onceward safe-mode off --yes", options: [yesOption] },
  async (admin, flags) => {
    await confirm("Serve calls again, under every grant that still stands?", flags);
    return applied(await admin.submit({ kind: "exit-safe-mode" }), "Safe mode is off.");
  },
);

export const group = [on, off];
