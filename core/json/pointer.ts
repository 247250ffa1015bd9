import type { Json, JsonObject, Problem } from "./value.js";

export const isPointer = (text: string): boolean => /^(?:\/(?:[^~/]|~[01])*)*$/.test(text);

export const toPointer = (path: readonly (string | number)[]): string =>
  path.map((step) => `/${String(step).replaceAll("~", "~0").replaceAll("/", "~1")}`).join("");

export const problemAt = (message: string, ...path: string[]): Problem => ({ pointer: toPointer(path), message });

/** RFC 6901 lookup that sees only the document's own members, so `/constructor` and `/length` find nothing. */
export function valueAt(document: Json, pointer: string): Json | undefined {
  let value: Json | undefined = document;
  for (const escaped of pointer.split("/").slice(1)) {
    const step = escaped.replaceAll("~1", "/").replaceAll("~0", "~");
    if (typeof value !== "object" || value === null) return undefined;
    if (!Object.prototype.propertyIsEnumerable.call(value, step)) return undefined;
    value = (value as JsonObject)[step];
  }
  return value;
}
