import { chmod, cp, rm } from "node:fs/promises";
import { join, resolve } from "node:path";
import { build } from "esbuild";
import manifest from "../package.json" with { type: "json" };
import { writeNotices } from "./build-notices.ts";
import { copyParser } from "./build-parser.ts";
import { lighterProviders } from "./build-providers.ts";
import { buildPanel } from "./build-web.ts";

const root = resolve(import.meta.dirname, "..");
const outdir = resolve(process.argv[2] ?? join(root, "dist"));

/** Packages with native code, which are installed rather than bundled. */
const NATIVE = ["libsql", "@vscode/ripgrep", "koffi"];

/** Gives the source files that went in. All chunks lie flat in one folder, so each finds the assets beside it. */
async function bundle(name: string, entryPoints: Record<string, string>, external: string[]): Promise<string[]> {
  const { metafile } = await build({
    absWorkingDir: root,
    entryPoints,
    outdir,
    chunkNames: `${name}-[name]-[hash]`,
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20",
    external,
    // Its default build loads its parts in a way that no bundler can follow.
    alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" },
    define: { WAYMARK_VERSION: JSON.stringify(manifest.version) },
    // Bundled CommonJS packages require Node's own modules.
    banner: {
      js: 'import{createRequire as __require_from}from"node:module";const require=__require_from(import.meta.url);',
    },
    plugins: [lighterProviders],
    metafile: true,
    logLevel: "warning",
  });
  return Object.keys(metafile.inputs);
}

await rm(outdir, { recursive: true, force: true });
// Each step that ships another package's code gives its paths, for the notices.
const shipped = await Promise.all([
  copyParser(root, outdir),
  buildPanel(root, outdir),
  bundle("cli", { waymark: "src/cli/main.ts" }, NATIVE),
  // The command starts faster with zod bundled, but the library must share it with the caller's schemas.
  bundle("lib", { index: "src/index.ts", testing: "src/testing.ts" }, [...NATIVE, "zod", "@ai-sdk/provider"]),
]);
await cp(join(root, "examples/sample"), join(outdir, "sample"), { recursive: true });
await writeNotices(root, outdir, shipped.flat());
await chmod(join(outdir, "waymark.js"), 0o755);
