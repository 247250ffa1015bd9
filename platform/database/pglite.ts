import fs from "node:fs";
import { PGlite, types } from "@electric-sql/pglite";
import { NodeFS } from "@electric-sql/pglite/nodefs";
import { parseBigint } from "./bigint.js";

interface NodeFsInternals {
  stream_ops: { fsync?: (stream: { nfd: number }) => number };
}

const wasiErrno = { success: 0, io: 29 } as const;

/** PGlite's file system lacks the hook that fsync calls. This leans on internals, so a test watches it fire. */
class SyncingFs extends NodeFS {
  override async init(...parameters: Parameters<NodeFS["init"]>): ReturnType<NodeFS["init"]> {
    const { emscriptenOpts } = await super.init(...parameters);
    emscriptenOpts.preRun?.push((module) => {
      (module.NODEFS as unknown as NodeFsInternals).stream_ops.fsync = ({ nfd }) => {
        try {
          fs.fsyncSync(nfd);
          return wasiErrno.success;
        } catch {
          return wasiErrno.io;
        }
      };
    });
    return { emscriptenOpts };
  }
}

// `-F` turns fsync off, and the default method, fdatasync, is a stub in WebAssembly.
const settings = ["fsync=on", "wal_sync_method=fsync", "min_wal_size=32MB", "max_wal_size=64MB"];
const startParams = [
  ...PGlite.defaultStartParams.filter((parameter) => parameter !== "-F"),
  ...settings.flatMap((setting) => ["-c", setting]),
];

/** Starts PGlite on a data folder, with commits that reach the disk and the column types that `pg` gives. */
export async function startPglite(dataFolder: string): Promise<PGlite> {
  const engine = await PGlite.create({
    fs: new SyncingFs(dataFolder),
    startParams,
    parsers: { [types.INT8]: parseBigint, [types.BYTEA]: (text) => Buffer.from(text.slice(2), "hex") },
    serializers: { [types.BYTEA]: (bytes: Uint8Array) => `\\x${Buffer.from(bytes).toString("hex")}` },
  });
  stopAtPanic(engine);
  return engine;
}

/**
 * Postgres aborts when it can't write or sync its log. PGlite swallows that and calls the dead engine in an endless
 * loop. After this, the statement in hand and all later ones reject, and the next start recovers from the log.
 */
function stopAtPanic(engine: PGlite): void {
  const module = engine.Module;
  const step = module._PostgresMainLoopOnce;
  const stopped = (): never => {
    throw new Error("The embedded database has stopped after a fatal error. Check its disk, then restart Onceward.");
  };
  module._PostgresMainLoopOnce = () => {
    try {
      step();
    } catch (error) {
      if (error instanceof Error && error.name === "RuntimeError") {
        // The loop's handler calls `stackRestore` first, which makes that the only way out of it.
        module.stackRestore = engine.execProtocolRawSync = stopped;
        module._PostgresSendReadyForQueryIfNecessary = stopped;
        engine.close = () => Promise.resolve();
      }
      throw error;
    }
  };
}
