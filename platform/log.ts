import { pino, type Logger } from "pino";

export type { Logger };

/** JSON lines on standard error. Never log a payload, a token or a secret. */
export const createLogger = (level: string): Logger => pino({ level }, pino.destination({ fd: 2, sync: true }));
