// Loaded on demand through this file: the library is CommonJS, and a bundler gives `import()` of it no named exports.
export { createClient } from "redis";
