import { closeSync, existsSync, mkdirSync, openSync } from "node:fs";
import { open, readdir, rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { tryLock } from "fs-native-extensions";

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

/** Gives the data folder. A new one is filled under another name, so that a crash never leaves half of one. */
export async function ensureDataFolder(folder: string, fill: (path: string) => Promise<void>): Promise<string> {
  const data = join(folder, "data");
  if (existsSync(data)) return data;
  const draft = join(folder, "draft");
  await rm(draft, { recursive: true, force: true });
  await fill(draft);
  for (const name of await readdir(draft, { recursive: true })) await sync(join(draft, name));
  await sync(draft);
  await rename(draft, data);
  await sync(folder);
  await sync(dirname(folder));
  return data;
}

async function sync(path: string): Promise<void> {
  const file = await open(path, "r");
  try {
    await file.sync();
  } finally {
    await file.close();
  }
}
