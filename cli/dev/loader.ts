/** Node's flags for running an author's TypeScript from a folder with nothing installed. */
export const loaderFlags = ["--import", new URL("register.js", import.meta.url).href];
