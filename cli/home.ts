import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import type { DidKey } from "../core/identity/did-key.js";
import { generateKeyPair, parsePem, toPem, type KeyPair } from "../core/identity/signature.js";
import { Failure, must } from "./failure.js";
import { createPrivate, jsonText, readJson, readText, writePrivate } from "./files.js";

export const homePath = (...parts: readonly string[]): string =>
  resolve(process.env["ONCEWARD_HOME"] || join(homedir(), ".onceward"), ...parts);

/** A key is given by its name in the home, or by the path of its file. */
export const keyPath = (name: string): string => (/[/\\]|\.pem$/.test(name) ? name : homePath("keys", `${name}.pem`));

export function readKey(name: string): KeyPair {
  const path = keyPath(name);
  if (!existsSync(path)) throw new Failure("usage", `there is no key at ${path}: is ONCEWARD_HOME the right folder?`);
  return must(parsePem(readText(path)), path);
}

/** Makes the key unless it exists. */
export function ensureKey(name: string): KeyPair {
  if (!existsSync(keyPath(name))) createPrivate(keyPath(name), toPem(generateKeyPair()));
  return readKey(name);
}

/** The host that commands talk to. The addresses are gRPC origins. */
export interface HostLocation {
  readonly host: DidKey;
  readonly address: string;
  /** Where lifecycle runs apart from admission. */
  readonly lifecycleAddress?: string | undefined;
  /** The HTTP origin of a host that this home runs. */
  readonly httpUrl?: string | undefined;
  readonly ca?: string | undefined;
  readonly meshTls?: boolean | undefined;
}

export function readLocation(): HostLocation {
  const path = homePath("host.json");
  if (existsSync(path)) return readJson(path) as unknown as HostLocation;
  throw new Failure("usage", `${homePath()} knows of no host: start one, or use \`onceward connect\``, "onceward up");
}

export const writeLocation = (location: HostLocation): void => writePrivate(homePath("host.json"), jsonText(location));
