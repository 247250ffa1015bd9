import { hash } from "node:crypto";
import { canonicalText } from "../json/canonical.js";
import { canonicalAround } from "../json/long-write.js";

/** The catalogue's documents write a digest as bare lower-case hex. */
export const hexOfText = (text: string): string => hash("sha256", text, "hex");

export const hexOf = (value: unknown): string => hexOfText(canonicalText(value));

/** As `hexOf`, for a document that holds a request's or a response's `payload`, which may be large. */
export const hexAround = (document: object, payload: unknown): string => hexOfText(canonicalAround(document, payload));

export const withDigest = <T extends object>(body: T): T & { readonly digest: string } => ({
  ...body,
  digest: hexOf(body),
});

export const hasOwnDigest = ({ digest, ...body }: { readonly digest: string }): boolean => digest === hexOf(body);
