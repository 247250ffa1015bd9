import { tempFolder } from "./cleanup.js";
import { findProgram } from "./programs.js";
import { startServerProcess } from "./server-process.js";

export interface RedisServer {
  readonly url: string;
  readonly port: number;
  stop(): Promise<void>;
  /** Starts it again, empty and on the same port, stopping it first if it runs. */
  restart(): Promise<void>;
  /** Connections stay open, and nothing is answered until `thaw`. */
  freeze(): void;
  thaw(): void;
}

export const findRedis = (): string | undefined => findProgram("redis-server", "redis-server");

/** A private Redis that keeps nothing on disk. */
export async function startRedis(): Promise<RedisServer> {
  const program = findRedis();
  if (!program) throw new Error("Redis is not on this machine, and could not be installed.");
  const server = await startServerProcess({
    program,
    args: (port) => ["--bind", "127.0.0.1", "--port", String(port), "--save", ""],
    options: { cwd: tempFolder() },
    ready: /Ready to accept connections/,
    killSignal: "SIGKILL",
  });
  const stop = () => server.end("SIGKILL");
  return {
    url: `redis://127.0.0.1:${server.port}`,
    port: server.port,
    stop,
    restart: () => stop().then(() => server.start()),
    freeze: () => server.signal("SIGSTOP"),
    thaw: () => server.signal("SIGCONT"),
  };
}
