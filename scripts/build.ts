import { chmod, rm } from "node:fs/promises";
import { join, resolve } from "node:path";
import { build } from "esbuild";
import manifest from "../package.json" with { type: "json" };

const root = resolve(import.meta.dirname, "..");
const outdir = resolve(process.argv[2] ?? join(root, "dist"));

await rm(outdir, { recursive: true, force: true });
await build({
  absWorkingDir: root,
  entryPoints: { waymark: "src/cli/main.ts", index: "src/index.ts", testing: "src/testing.ts" },
  outdir,
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  external: ["libsql", "@vscode/ripgrep", "koffi"],
  define: { WAYMARK_VERSION: JSON.stringify(manifest.version) },
  // Bundled CommonJS packages require Node's own modules.
  banner: {
    js: 'import{createRequire as __require_from}from"node:module";const require=__require_from(import.meta.url);',
  },
  logLevel: "warning",
});
await chmod(join(outdir, "waymark.js"), 0o755);
