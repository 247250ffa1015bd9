import { closeSync, existsSync, mkdirSync, openSync } from "node:fs";
import { cp, open, readdir, rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { tryLock, unlock } from "fs-native-extensions";

/** Takes the folder for this process, and returns the release. The kernel holds the lock, so any exit frees it. */
export function lockFolder(folder: string): () => void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const descriptor = openSync(join(folder, "lock"), "a+", 0o600);
  if (tryLock(descriptor)) return () => closeSync(descriptor);
  closeSync(descriptor);
  throw new Error(
    `The embedded database in ${folder} is in use by another process. Stop that one, or use Postgres to run several.`,
  );
}

/** The database changes its files only while it holds this lock, so another process can copy them in between. */
export class FilesLock {
  readonly #descriptor: number;
  readonly #waitMsMax: number;

  constructor(folder: string, waitMsMax: number) {
    this.#descriptor = openSync(join(folder, "files-lock"), "a+", 0o600);
    this.#waitMsMax = waitMsMax;
  }

  async hold<T>(work: () => Promise<T>): Promise<T> {
    for (const untilMs = performance.now() + this.#waitMsMax; !tryLock(this.#descriptor); await sleep(1)) {
      if (performance.now() < untilMs) continue;
      throw new Error(`Another process held the embedded database's files for ${this.#waitMsMax} ms.`);
    }
    try {
      return await work();
    } finally {
      unlock(this.#descriptor);
    }
  }

  close(): void {
    closeSync(this.#descriptor);
  }
}

const copyWaitMsMax = 60_000;

export const holdsDatabase = (folder: string): boolean => existsSync(join(folder, "data"));

/** Copies the database in `folder`, whether or not it is open. The copy is what a crash at that moment would leave. */
export async function copyDatabase(folder: string, target: string): Promise<void> {
  const files = new FilesLock(folder, copyWaitMsMax);
  try {
    await files.hold(() => cp(join(folder, "data"), join(target, "data"), { recursive: true }));
  } finally {
    files.close();
  }
}

/** Gives the data folder. A new one is filled under another name, so that a crash never leaves half of one. */
export async function ensureDataFolder(folder: string, fill: (path: string) => Promise<void>): Promise<string> {
  const data = join(folder, "data");
  if (existsSync(data)) return data;
  const draft = join(folder, "draft");
  await rm(draft, { recursive: true, force: true });
  await fill(draft);
  await syncTree(draft);
  await rename(draft, data);
  await sync(folder);
  await sync(dirname(folder));
  return data;
}

export async function syncTree(folder: string): Promise<void> {
  const names = await readdir(folder, { recursive: true });
  // Several at a time, so that they share the file system's own commits.
  while (names.length > 0) await Promise.all(names.splice(0, 32).map((name) => sync(join(folder, name))));
  await sync(folder);
}

export async function sync(path: string): Promise<void> {
  const file = await open(path, "r");
  try {
    await file.sync();
  } finally {
    await file.close();
  }
}
