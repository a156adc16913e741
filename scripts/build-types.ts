import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import ts from "typescript";

const root = resolve(import.meta.dirname, "..");
const source = join(root, "src");
const outdir = join(resolve(process.argv[2] ?? join(root, "dist")), "types");
const entries = ["index.ts", "testing.ts"].map((name) => join(source, name));

const { config } = ts.readConfigFile(join(root, "tsconfig.json"), ts.sys.readFile);
const { options } = ts.parseJsonConfigFileContent(config, ts.sys, root);
// `npm run typecheck` does the checking.
const emitting = { noEmit: false, noCheck: true, declaration: true, emitDeclarationOnly: true };
const program = ts.createProgram(entries, { ...options, ...emitting });

function declarationsOf(file: string): string {
  let text = "";
  const { diagnostics } = program.emit(program.getSourceFile(file), (_, emitted) => {
    text = emitted;
  });
  const [problem] = diagnostics;
  if (problem) throw new Error(`${file}: ${ts.flattenDiagnosticMessageText(problem.messageText, "\n")}`);
  return text;
}

// Only what the entries' types refer to is shipped. The set grows while it is walked.
const reached = new Set(entries);
for (const file of reached) {
  const text = declarationsOf(file);
  const target = join(outdir, relative(source, file).replace(/\.ts$/, ".d.ts"));
  mkdirSync(dirname(target), { recursive: true });
  writeFileSync(target, text);
  for (const { fileName } of ts.preProcessFile(text).importedFiles) {
    if (fileName.startsWith(".")) reached.add(resolve(dirname(file), fileName));
  }
}
