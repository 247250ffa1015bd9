import { defineConfig } from "vite";

export default defineConfig({
  logLevel: "error",
  // One flat folder for the server to read, and no data URL for its content policy to forbid.
  build: {
    outDir: "../dist/console",
    emptyOutDir: true,
    assetsDir: "",
    assetsInlineLimit: 0,
    license: { fileName: "licenses.md" },
  },
});
