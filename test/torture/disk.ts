import { execFileSync, spawnSync } from "node:child_process";
import { rmSync, statfsSync } from "node:fs";
import { appendFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { atExit } from "../support/cleanup.js";
import { newDataFolder, unprivileged } from "../support/postgres.js";

const diskBytes = 4 * 2 ** 30;
const slackBytes = 32 * 2 ** 20;

/** Where one Postgres server keeps its data. */
export interface Disk {
  readonly kind: "tmpfs" | "file-size limit";
  readonly dataFolder: string;
  /** Gives the function that makes room again. */
  fill(serverPids: number[]): Promise<() => void>;
}

/** A tmpfs of its own, where this user may mount one. */
export function newDisk(): Disk {
  const dataFolder = newDataFolder();
  const root = dirname(dataFolder);
  if (spawnSync("mount", ["-t", "tmpfs", "-o", `size=${diskBytes}`, "onceward-test", root]).status !== 0) {
    return { kind: "file-size limit", dataFolder, fill: async (pids) => limitFiles(pids) };
  }
  atExit(() => spawnSync("umount", ["--lazy", root]));
  return { kind: "tmpfs", dataFolder, fill: () => fillMount(root) };
}

async function fillMount(root: string) {
  const resize = (bytes: number) => execFileSync("mount", ["-o", `remount,size=${bytes}`, root]);
  const { blocks, bfree, bsize } = statfsSync(root);
  const filler = join(root, "filler");
  resize((blocks - bfree) * bsize + slackBytes);
  try {
    for (;;) await appendFile(filler, Buffer.alloc(slackBytes));
  } catch (error: any) {
    if (error.code !== "ENOSPC") throw error;
  }
  return () => {
    resize(diskBytes);
    rmSync(filler);
  };
}

/** Postgres ignores the signal of this limit, so that its writes fail as they do on a full disk. */
function limitFiles(pids: number[]) {
  const limit = (bytes: string) =>
    pids.map((pid) => spawnSync("prlimit", ["--pid", `${pid}`, `--fsize=${bytes}:`], unprivileged()).status);
  if (!limit("0").includes(0)) throw new Error("A full disk needs the right to mount a tmpfs, or prlimit.");
  return () => void limit("unlimited");
}
