import type { ResolveHook } from "node:module";

/** Lets a package's folder run anywhere, with no package.json and nothing installed. */
export const resolve: ResolveHook = async (specifier, context, next) => {
  if (specifier.startsWith("onceward/")) return next(specifier, { ...context, parentURL: import.meta.url });
  const resolved = await next(specifier, context);
  // Without a package.json, TypeScript would load as CommonJS, which has no top-level await.
  return /\.ts(?:\?|$)/.test(resolved.url) ? { ...resolved, format: "module" } : resolved;
};
