// Builds the command in the form that src/cli/startup/loader.ts loads. That file says why there is a loader.
import { chmod, mkdir, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { build, type OutputFile, type Plugin, transform } from "esbuild";
import { BUNDLE, NATIVE } from "./build-bundle.ts";

const MAIN = "src/cli/main.ts";

/** Cached code cannot call `import()`, so the one module that must is built as a file of its own, which Node loads. */
const externalImportModule: Plugin = {
  name: "external-import-module",
  setup: (bundler) =>
    bundler.onResolve({ filter: /\/system\/import-module\.ts$/ }, () => ({
      path: "./import-module.cjs",
      external: true,
    })),
};

/** Returns the source files that were bundled. */
export async function buildCommand(root: string, outdir: string): Promise<string[]> {
  const { metafile, outputFiles } = await build({
    ...BUNDLE,
    absWorkingDir: root,
    entryPoints: [MAIN],
    outdir,
    entryNames: "cli-[name]-[hash]",
    chunkNames: "cli-[name]-[hash]",
    external: NATIVE,
    // The parser's ES module build declares its own `require`, which clashes with CommonJS, so take its CommonJS build.
    alias: { ...BUNDLE.alias, "web-tree-sitter": "./node_modules/web-tree-sitter/web-tree-sitter.cjs" },
    plugins: [externalImportModule],
    write: false,
  });
  await mkdir(outdir, { recursive: true });
  await Promise.all(outputFiles.map(writeAsCommonJs));

  const [mainChunk = ""] = Object.entries(metafile.outputs).find(([, { entryPoint }]) => entryPoint === MAIN) ?? [];
  await build({
    absWorkingDir: root,
    entryPoints: { waymark: "src/cli/startup/loader.ts", "import-module": "src/system/import-module.ts" },
    outdir,
    outExtension: { ".js": ".cjs" },
    bundle: true,
    platform: "node",
    define: { MAIN_CHUNK: JSON.stringify(`./${basename(mainChunk)}`) },
  });
  await chmod(join(outdir, "waymark.cjs"), 0o755);
  return Object.keys(metafile.inputs);
}

/** esbuild splits only ES modules and Node 20 caches only scripts, so each chunk is converted and wrapped in a function. */
async function writeAsCommonJs({ path, text }: OutputFile): Promise<void> {
  const { code } = await transform(text, {
    format: "cjs",
    target: "node20",
    supported: { "dynamic-import": false },
    define: { "import.meta": "__importMeta" },
  });
  await writeFile(path, `(function (module, require, __dirname, __importMeta) {"use strict";\n${code}})`);
}
