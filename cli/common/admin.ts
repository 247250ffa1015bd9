import { setTimeout as sleep } from "node:timers/promises";
import { signAct, type ActBody } from "../../core/authority/acts/act.js";
import type { KeyPair } from "../../core/identity/signature.js";
import { canonicalText } from "../../core/json/canonical.js";
import { LifecycleService, type PackageInfo, type SubmitResponse } from "../../wire/gen/onceward/v1/lifecycle_pb.js";
import { decodeRejection, type Rejecting } from "../../wire/rejection.js";
import { dial, type Connection } from "../../wire/rpc/dial.js";
import type { Stub } from "../../wire/rpc/endpoint.js";
import { NoAnswerError } from "../../wire/rpc/error.js";
import { openPackage, type PackageView } from "../../wire/views.js";
import type { Definition, Report } from "./command.js";
import { Failure, Rejected } from "./failure.js";
import { readKey, readLocation, type HostLocation } from "./home.js";
import { option } from "./options.js";

const submitAttemptsMax = 5;
const submitPauseMs = 200;
const submitTimeoutMs = 60_000;

/** An act to sign. */
export interface Step {
  readonly body: ActBody;
  /** Where the act holds documents: the act with those signed too, which nothing does before the yes. */
  readonly signed?: () => ActBody;
  /** Where that is not the command's own key. */
  readonly signer?: KeyPair;
  /** The signed package, with an act that imports it. */
  readonly packageText?: string;
}

/** A link to lifecycle, under the key of the operator or of a member of staff. */
export class Admin {
  readonly key: KeyPair;
  readonly location: HostLocation;
  /** For lifecycle's other services, such as inspection. */
  readonly connection: Connection;
  readonly lifecycle: Stub<typeof LifecycleService>;

  constructor(key: KeyPair, location: HostLocation) {
    const { host, address, lifecycleAddress = address, ca, meshTls } = location;
    this.key = key;
    this.location = location;
    this.connection = dial({ address: lifecycleAddress, identity: { key }, peer: { kind: "host", host }, ca, meshTls });
    this.lifecycle = this.connection.stub(LifecycleService);
  }

  /** Signs an act and has it applied, and gives its position in the log. Throws a `Failure` if it was rejected. */
  async submit(body: ActBody, packageText = ""): Promise<number> {
    return (await this.apply(body, packageText)).position;
  }

  /** Submits them in turn, and gives the position of the last. */
  async submitEach(bodies: readonly ActBody[]): Promise<number> {
    let position = 0;
    for (const body of bodies) position = await this.submit(body);
    return position;
  }

  /** As `submit`, with all that lifecycle answered. */
  apply(body: ActBody, packageText = "", output = ""): Promise<SubmitResponse> {
    const request = { ...this.#signed({ body, packageText }), output };
    return this.#send(() => this.lifecycle.submit(request, { timeoutMs: submitTimeoutMs }));
  }

  /** As `submit`, for acts that apply together or not at all. `reviewed` is the digest of their preview. */
  async submitAll(steps: readonly Step[], reviewed?: string): Promise<number> {
    const acts = steps.map((step) => this.#signed(step));
    return (await this.#send(() => this.lifecycle.submitAll({ acts, reviewed }, { timeoutMs: submitTimeoutMs })))
      .position;
  }

  /** The steps as the host takes them before they are signed. */
  unsigned(steps: readonly Step[]): { signer: string; body: string; package: string }[] {
    return steps.map(({ body, signer = this.key, packageText = "" }) => ({
      signer: signer.did,
      body: JSON.stringify(body),
      package: packageText,
    }));
  }

  #signed({ body, signed, signer = this.key, packageText = "" }: Step): { act: string; package: string } {
    return {
      act: canonicalText(signAct(signer, this.location.host, signed?.() ?? body, Date.now())),
      package: packageText,
    };
  }

  async #send<Answer extends Rejecting>(ask: () => Promise<Answer>): Promise<Answer> {
    for (let attempt = 1; ; attempt++) {
      try {
        const answer = await ask();
        const rejection = decodeRejection(answer);
        if (rejection) throw new Rejected(rejection);
        return answer;
      } catch (error) {
        if (!(error instanceof NoAnswerError) || failureKindOf(error) !== "unsettled") throw error;
        if (attempt === submitAttemptsMax) {
          const doubt = "The act may or may not have applied: check, or run the command again.";
          throw new Failure("unsettled", `${noAnswerFrom(this.location, error)} ${doubt}`);
        }
        // An act applies once, however often it is sent.
        await sleep(submitPauseMs);
      }
    }
  }

  listPackages(): Promise<PackageInfo[]> {
    return allPages((page) => this.lifecycle.listPackages({ page }).then(({ packages, total }) => [packages, total]));
  }

  async viewPackage(name: string): Promise<PackageView> {
    return openPackage(await this.lifecycle.viewPackage({ name }));
  }
}

export async function withAdmin<T>(keyName: string, work: (admin: Admin) => Promise<T>): Promise<T> {
  const admin = new Admin(readKey(keyName), readLocation());
  try {
    return await work(admin);
  } catch (error) {
    throw error instanceof NoAnswerError ? explainNoAnswer(admin, error) : error;
  } finally {
    admin.connection.close();
  }
}

export function explainNoAnswer({ location }: Admin, error: NoAnswerError): Failure {
  const kind = failureKindOf(error);
  return new Failure(kind, kind === "unsettled" ? noAnswerFrom(location, error) + hintAt(error) : error.message);
}

function hintAt({ code, message }: NoAnswerError): string {
  if (code === "unimplemented")
    return " If lifecycle runs on its own, give `onceward connect` its --lifecycle-address.";
  // A host that speaks of its database is running.
  return /\bdatabase\b/.test(message) ? "" : " Is it running? One that waits for its database says so in its log.";
}

const noAnswerFrom = ({ address, lifecycleAddress = address }: HostLocation, error: Error): string =>
  `the host at ${lifecycleAddress} did not answer (${error.message}).`;

function failureKindOf({ code }: NoAnswerError): Failure["kind"] {
  if (code === "not-found" || code === "invalid-argument") return "usage";
  const isRefusal = code === "permission-denied" || code === "unauthenticated" || code === "failed-precondition";
  return isRefusal ? "refused" : "unsettled";
}

/** What a look-up finds, or undefined if the host knows no such name. */
export const ifFound = <T>(lookup: Promise<T>): Promise<T | undefined> =>
  lookup.catch((error: unknown) => {
    if (error instanceof NoAnswerError && error.code === "not-found") return undefined;
    throw error;
  });

/** Every item of a listing that comes in pages. */
export async function allPages<T>(read: (page: { offset: number }) => Promise<readonly [T[], number]>): Promise<T[]> {
  const items: T[] = [];
  for (;;) {
    const [page, total] = await read({ offset: items.length });
    items.push(...page);
    if (page.length === 0 || items.length >= total) return items;
  }
}

export interface AdminFlags {
  readonly as: string;
  readonly yes?: true;
  readonly json?: true;
}

export const asOption = option("--as <key>", "The key to sign with: its name in the home, or its file")
  .default("operator")
  .env("ONCEWARD_KEY");

export interface AdminCommand<Flags> extends Definition<Flags & AdminFlags> {
  /** Does the command's work over a link that is already open, as the console does. */
  readonly perform: (admin: Admin, flags: Flags & Partial<AdminFlags>, ...args: string[]) => Promise<Report | void>;
}

/** A command that talks to lifecycle. */
export const adminCommand = <Flags = object>(
  { options = [], ...about }: Omit<Definition, "run">,
  run: AdminCommand<Flags>["perform"],
): AdminCommand<Flags> => ({
  ...about,
  perform: run,
  options: [...options, asOption],
  run: (flags, ...args) => withAdmin(flags.as, (admin) => run(admin, flags, ...args)),
});

/** The report of an act that has applied. */
export const applied = (position: number, ...lines: readonly string[]): Report => ({ json: { position }, lines });
