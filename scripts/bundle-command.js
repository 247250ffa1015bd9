// Replaces tsc's dist/cli/main.js with a bundle, because Node takes longer to find and link hundreds of modules than a
// command takes to do its work. The bundle is split at each import(), so a command still loads only what it needs.
import { build } from "esbuild";
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { basename, dirname, join, posix } from "node:path";

const chunkFolder = "dist/cli/bundle";

/** Started by path, each as a sibling of the module that starts it. */
const programs = [
  "cli/dev/keeper.ts",
  "cli/dev/register.ts",
  "cli/dev/resolve-hook.ts",
  "cli/dev/zod-main.ts",
  "services/admission/flow/render-main.ts",
];

/** These load WebAssembly, an addon or a program of their own. */
const external = ["@electric-sql/pglite", "fs-native-extensions", "pg-native", "tsx", "esbuild", "onceward"];

/** The gRPC libraries read .proto files from beside their code, so each is told where it is installed. */
const installedFolders = {
  name: "installed-folders",
  setup({ onLoad }) {
    const filter = /.*node_modules\/(@grpc\/[\w-]+|grpc-health-check)\/(.+\.js)$/;
    onLoad({ filter }, ({ path }) => {
      const [, name, file] = filter.exec(path);
      const folder = `__installedFolder(${JSON.stringify(name)}, ${JSON.stringify(posix.dirname(file))})`;
      return { contents: readFileSync(path, "utf8").replaceAll("__dirname", folder), resolveDir: dirname(path) };
    });
  },
};

const banner = `import { createRequire as __createRequire } from "node:module";
const require = __createRequire(import.meta.url);
const __installedFolder = (name, below) => require("node:path").join(require.resolve(name + "/package.json"), "..", below);`;

const { metafile } = await build({
  entryPoints: [
    { in: "cli/main.ts", out: "main" },
    ...programs.map((path) => ({ in: path, out: `bundle/${basename(path, ".ts")}` })),
  ],
  outdir: dirname(chunkFolder),
  chunkNames: "bundle/[name]-[hash]",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20.19",
  external,
  // Its main file is UMD, whose requires a bundler can't follow.
  alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" },
  plugins: [installedFolders],
  banner: { js: banner },
  metafile: true,
  logLevel: "warning",
});

for (const name of readdirSync(chunkFolder)) {
  if (!(`${chunkFolder}/${name}` in metafile.outputs)) rmSync(join(chunkFolder, name), { force: true });
}
