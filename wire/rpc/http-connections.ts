import type { IncomingMessage, RequestListener, ServerResponse } from "node:http";
import type { Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { paceBulky } from "../pace.js";
import { Intake, intakeLimits } from "./intake.js";

/** About what Node holds for a request, besides its text. */
const requestBytes = 4096;
/** Node parses all that has arrived on all connections in one turn of the event loop. So many requests are a burst. */
const aheadPerTurnMax = intakeLimits.pipelinedMax / 2;
/** The time for a connection's headers runs while it is not read. */
const unreadMsMax = 1000;

interface Connection {
  readonly intake: Intake;
  /** For each request, the function that begins it, unless it has begun. */
  readonly unanswered: ((() => void) | undefined)[];
}

/** Node takes in so short a body by itself. A longer one that waited unread would run into `requestTimeout`. */
const isBuffered = ({ headers, readableHighWaterMark }: IncomingMessage): boolean =>
  !headers["transfer-encoding"] && !headers.expect && Number(headers["content-length"] ?? 0) < readableHighWaterMark;

const bytesOf = ({ url = "", rawHeaders, headers }: IncomingMessage): number =>
  rawHeaders.reduce(
    (sum, { length }) => sum + length,
    requestBytes + url.length + Number(headers["content-length"] ?? 0),
  );

/** One port's connections. Requests that are sent ahead on one get their turn, and take little from anyone else. */
export class HttpConnections {
  readonly #answer: RequestListener;
  readonly #open = new WeakMap<Socket, Connection>();
  /** Those that have yet to send a request, and are being read. */
  readonly #unheard = new Set<Socket>();
  #aheadInTurn = 0;

  constructor(answer: RequestListener) {
    this.#answer = answer;
  }

  add(socket: Socket): void {
    const intake = new Intake({ isUnread: () => socket.writableLength > 0, drop: () => socket.destroy() });
    this.#open.set(socket, { intake, unanswered: [] });
    this.#unheard.add(socket);
    socket.on("close", () => {
      intake.close();
      this.#unheard.delete(socket);
    });
  }

  receive(request: IncomingMessage, response: ServerResponse): void {
    const { socket } = request;
    const connection = this.#open.get(socket);
    if (!connection || connection.unanswered.length === intakeLimits.pipelinedMax) return void socket.destroy();
    const { intake, unanswered } = connection;
    this.#unheard.delete(socket);
    if (unanswered.length > 0) this.#countAhead();
    response.on("finish", () => {
      unanswered.shift();
      if (socket.writable) unanswered[0]?.();
    });
    const begin = (): void => {
      if (socket.writableLength === 0) intake.answering();
      this.#answer(request, response);
    };
    // Answers leave in order, so requests that were sent ahead would only hold theirs in memory.
    if (unanswered.length > 0 && isBuffered(request)) {
      const bytes = bytesOf(request);
      intake.received(bytes);
      unanswered.push(() => {
        intake.taken(bytes);
        begin();
      });
    } else {
      unanswered.push(undefined);
      begin();
    }
  }

  /** After a burst, the other new connections may each hold one too, so they are read one in each turn. */
  #countAhead(): void {
    if (this.#aheadInTurn++ === 0) setImmediate(() => (this.#aheadInTurn = 0));
    if (this.#aheadInTurn !== aheadPerTurnMax) return;
    const overdue = sleep(unreadMsMax, undefined, { ref: false });
    for (const socket of this.#unheard) {
      socket.pause();
      void Promise.race([paceBulky("new connections"), overdue]).then(() => socket.resume());
    }
    this.#unheard.clear();
  }
}
