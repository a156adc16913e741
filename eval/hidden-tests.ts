import fs from "node:fs";
import { join, parse } from "node:path";
import { openShell } from "../src/workspace/shell/index.ts";

const TIMEOUT_MS = 30_000;
const PASSED = "The hidden test ran to its end.";

/** The names of the task's hidden tests: that of one step, or all. */
export function hiddenTests(source: string, step?: string): string[] {
  return fs.readdirSync(join(source, "hidden")).filter((file) => step === undefined || parse(file).name === step);
}

/** They run code that a model wrote, so they run in the sandbox, and on a copy that the model never sees. */
export async function failedTests(
  source: string,
  tests: string[],
  project: string,
  scratch: string,
): Promise<string[]> {
  const root = fs.mkdtempSync(join(scratch, "judged-"));
  fs.cpSync(project, root, { recursive: true, verbatimSymlinks: true, filter: isCopied });
  fs.rmSync(join(root, "hidden"), { recursive: true, force: true });
  fs.cpSync(join(source, "hidden"), join(root, "hidden"), { recursive: true });
  const shell = openShell({ root, state: join(scratch, "state"), env: process.env });
  try {
    const missing = await shell.whyNoSandbox();
    if (missing) throw new Error(missing);
    const failed: string[] = [];
    for (const test of tests) {
      const signal = new AbortController().signal;
      const { output } = await shell.run(commandFor(test), { where: "agent", timeoutMs: TIMEOUT_MS, signal });
      if (!output.split("\n").includes(PASSED)) failed.push(`The hidden test ${test} fails.`);
    }
    return failed;
  } finally {
    await shell.close();
    fs.rmSync(root, { recursive: true, force: true });
  }
}

function isCopied(path: string): boolean {
  const stat = fs.lstatSync(path);
  return stat.isFile() || stat.isSymbolicLink() || (stat.isDirectory() && parse(path).base !== "__pycache__");
}

/** An exit code would not do: code that exits with 0 as it is imported would pass every test. */
function commandFor(test: string): string {
  return test.endsWith(".py")
    ? `python3 -c 'import runpy; runpy.run_path("hidden/${test}"); print("\\n${PASSED}")'`
    : `node -e 'import("./hidden/${test}").then(() => console.log("\\n${PASSED}"))'`;
}
