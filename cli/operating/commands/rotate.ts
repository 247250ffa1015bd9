import { lockingStatements } from "../../../platform/database/roles.js";
import { adminCommand, applied, asOption, type AdminFlags } from "../../common/admin.js";
import type { Definition } from "../../common/command.js";
import { Failure } from "../../common/failure.js";
import { option } from "../../common/options.js";
import { enrolNewKey, findConsole, groupsOf } from "../../console/enrolment.js";
import { consoleKeyPath } from "../../console/key.js";
import { restoreDatabaseRoles, rotateDatabaseRoles } from "../../hosting/secrets.js";
import { rotateKeys, type RotationStep } from "../rotation.js";
import { findRunningKeys } from "../running-keys.js";

function keyStep(step: RotationStep, about: string, done: string, ...then: string[]): Definition<AdminFlags> {
  // `begin` is the way back from a switch that went wrong, so nothing may hold it up.
  const asksReplicas = step !== "begin";
  return {
    usage: step,
    about,
    example: `onceward rotate ${step}`,
    options: asksReplicas ? [asOption] : [],
    async run(flags) {
      const running = asksReplicas ? await findRunningKeys(flags.as) : [];
      const { certifiers, gatewayKey, unlinkedKey, providerFiles } = await rotateKeys(step, running ?? []);
      // The switch changes nothing that a provider knows.
      const forProviders = [
        "Restart each provider with its credentials file, which must now hold:",
        `  "certifiers": ${JSON.stringify(certifiers)}`,
        ...providerFiles.map((path) => `  Written to ${path}`),
      ];
      const forVerifiers = [
        "This home lacks the host's old key, so that cannot vouch for the new one.",
        `Whoever verifies new receipts and exports must add --key ${unlinkedKey}`,
      ];
      return {
        json: { step, certifiers, gatewayKey, unlinkedKey, providerFiles },
        lines: [
          done,
          ...(running
            ? []
            : ["The host is stopped or out of reach, so nothing checked that it had restarted since the last step."]),
          ...(gatewayKey ? [`The gateway's new key is ${gatewayKey}.`] : []),
          ...(unlinkedKey ? forVerifiers : []),
          "Restart each replica with its file from services/, one at a time.",
          "If `onceward up` is stopped, it can stay so until the last step.",
          ...(step === "switch" ? [] : forProviders),
          ...then,
        ],
      };
    },
  };
}

const database: Definition<{ readonly undo?: true }> = {
  usage: "database",
  about:
    "Choose new roles and passwords for the journal and lifecycle, which `secrets host` prints from now on. " +
    "The old roles work until you lock them.",
  example: "onceward rotate database",
  options: [option("--undo", "Go back to the roles before the last rotation, if you have not locked them")],
  run({ undo }) {
    const { roles, oldRoles } = undo ? restoreDatabaseRoles() : rotateDatabaseRoles();
    const locking = lockingStatements(oldRoles);
    return {
      json: { roles, oldRoles, locking },
      lines: [
        `The Secrets will name the roles ${roles.join(" and ")}.`,
        ...(undo
          ? ["If you have locked those, they stay locked. Apply nothing, and run: onceward rotate database"]
          : []),
        "Apply them, and wait until the migration Job has succeeded. Then restart the journal and lifecycle.",
        "When they are ready, run this as the database's owner:",
        ...locking.flatMap((statement) => statement.split("\n")).map((line) => `  ${line}`),
      ],
    };
  },
};

const teamConsole = adminCommand(
  {
    usage: "console",
    about: "Give the team's console a new key. The old one ends at once, and with it every session.",
    example: "onceward rotate console",
  },
  async (admin) => {
    const old = await findConsole(admin);
    if (!old) throw new Failure("usage", "the host has no console for its team", "onceward staff group GROUP");
    const position = await enrolNewKey(admin, groupsOf(old), old);
    return applied(position, `Restart each replica of the console with ${consoleKeyPath()}. Everyone signs in again.`);
  },
);

export const group = [
  keyStep(
    "begin",
    "Make new keys for the host and its services, and trust them beside the old. After `switch`, it switches back.",
    "The services' files hold the old keys, and trust the new ones too.",
    "When all have restarted, run: onceward rotate switch",
    "To give up: onceward rotate cancel",
  ),
  keyStep(
    "switch",
    "Give the services their new keys. Every replica and provider must have restarted since `begin`.",
    "The services' files hold the new keys, and still trust the old ones.",
    "When all have restarted, and five minutes more if tenants hold tickets, run: onceward rotate finish",
  ),
  keyStep(
    "finish",
    "Stop trusting the old keys, and delete them. Every replica must have restarted since `switch`.",
    "The services' files trust only the new keys, and this home has deleted the old ones.",
    "When all have restarted, the old keys open nothing. Make a new backup, since earlier ones hold them.",
  ),
  keyStep(
    "cancel",
    "Give up a rotation, and delete its new keys. After `switch`, switch back with `begin` first.",
    "The services' files trust only the old keys, and this home has deleted the new ones.",
    "When all have restarted, the new keys open nothing.",
  ),
  database,
  teamConsole,
];
