import { cp, rm } from "node:fs/promises";
import { join, resolve } from "node:path";
import { build } from "esbuild";
import { BUNDLE, NATIVE } from "./build-bundle.ts";
import { buildCommand } from "./build-command.ts";
import { writeNotices } from "./build-notices.ts";
import { copyParser } from "./build-parser.ts";
import { buildPanel } from "./build-web.ts";

const root = resolve(import.meta.dirname, "..");
const outdir = resolve(process.argv[2] ?? join(root, "dist"));

async function buildLibrary(): Promise<string[]> {
  const { metafile } = await build({
    ...BUNDLE,
    absWorkingDir: root,
    entryPoints: ["src/index.ts", "src/testing.ts"],
    outdir,
    chunkNames: "lib-[name]-[hash]",
    // The command starts faster with zod bundled, but the library must share it with the caller's schemas.
    external: [...NATIVE, "zod", "@ai-sdk/provider"],
    // Bundled CommonJS packages require Node's own modules.
    banner: {
      js: 'import{createRequire as __require_from}from"node:module";const require=__require_from(import.meta.url);',
    },
  });
  return Object.keys(metafile.inputs);
}

await rm(outdir, { recursive: true, force: true });
// Each step returns the paths of the files that it ships, so that their packages' licences can be listed.
const shipped = await Promise.all([
  copyParser(root, outdir),
  buildPanel(root, outdir),
  buildCommand(root, outdir),
  buildLibrary(),
]);
await cp(join(root, "examples/sample"), join(outdir, "sample"), { recursive: true });
await writeNotices(root, outdir, shipped.flat());
