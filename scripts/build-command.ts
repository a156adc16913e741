import { chmod, mkdir, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { build, type OutputFile, type Plugin, transform } from "esbuild";
import { BUNDLE, NATIVE } from "./build-bundle.ts";

const importThroughLauncher: Plugin = {
  name: "import-through-launcher",
  setup: (bundler) =>
    bundler.onLoad({ filter: /import-module\.ts$/ }, () => ({
      contents: "export const importModule = __importModule;",
    })),
};

/** Builds the command, as chunks for src/cli/startup/loader.ts to load, and gives the source files that went in. */
export async function buildCommand(root: string, outdir: string): Promise<string[]> {
  const { metafile, outputFiles } = await build({
    ...BUNDLE,
    absWorkingDir: root,
    entryPoints: ["src/cli/main.ts"],
    outdir,
    entryNames: "cli-[name]-[hash]",
    chunkNames: "cli-[name]-[hash]",
    external: NATIVE,
    plugins: [importThroughLauncher],
    write: false,
  });
  await mkdir(outdir, { recursive: true });
  await Promise.all(outputFiles.map(writeChunk));

  const [main = ""] =
    Object.entries(metafile.outputs).find(([, { entryPoint }]) => entryPoint === "src/cli/main.ts") ?? [];
  const outfile = join(outdir, "waymark.cjs");
  const define = { MAIN_CHUNK: JSON.stringify(`./${basename(main)}`) };
  await build({
    absWorkingDir: root,
    entryPoints: ["src/cli/startup/loader.ts"],
    outfile,
    bundle: true,
    platform: "node",
    define,
  });
  await chmod(outfile, 0o755);
  return Object.keys(metafile.inputs);
}

/** Only ES modules can be split, and only scripts can be cached, so each chunk becomes a script that holds one function. */
async function writeChunk({ path, text }: OutputFile): Promise<void> {
  // An installed package may be an ES module, which not every supported Node can `require`.
  // The shell parser imports "module" to declare a `require` of its own, which would hide ours.
  const source = [...NATIVE, "module"].reduce(
    (all, name) => all.replaceAll(`import("${name}")`, `__importModule("${name}")`),
    text,
  );
  const { code } = await transform(source, {
    format: "cjs",
    target: "node20",
    supported: { "dynamic-import": false },
    define: { "import.meta": "__importMeta" },
  });
  await writeFile(path, `(function (module, require, __importMeta, __importModule) {"use strict";\n${code}})`);
}
