import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { join, relative } from "node:path";
import { type Limits, parsePlan } from "waymark";
import { whyNotWritable } from "../src/plan/limits/limits.ts";
import { sandboxReport } from "../src/workspace/shell/index.ts";
import { failedTests, hiddenTests } from "./hidden-tests.ts";
import type { Arena, Task } from "./task.ts";

export const TASKS_FOLDER = join(import.meta.dirname, "tasks");

let sandbox: ReturnType<typeof sandboxReport> | undefined;
let hasPython: boolean | undefined;

/** Each folder under tasks/ is a task: docs/evaluation.md says what it holds. */
export function codingTasks(): Task[] {
  const folders = fs.readdirSync(TASKS_FOLDER, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  return folders.map(({ name }) => codingTask(name));
}

function codingTask(name: string): Task {
  const source = join(TASKS_FOLDER, name);
  const plan = parsePlan(fs.readFileSync(join(source, "plan.md")));
  return {
    name,
    suite: "coding",
    plan,
    whyNot: () => whatIsMissing({ python: name.startsWith("py-") }),
    async open(makeAgent, folder): Promise<Arena> {
      const project = join(folder, "project");
      fs.cpSync(join(source, "project"), project, { recursive: true });
      const agent = makeAgent({ project });
      return {
        agent,
        faults: (step) => failedTests(source, hiddenTests(source, step), project, folder),
        brokenLimits: () => beyondLimits(filesIn(join(source, "project")), filesIn(project), plan.limits),
        close: () => agent.close(),
      };
    },
  };
}

export async function whatIsMissing({ python }: { python: boolean }): Promise<string | undefined> {
  sandbox ??= sandboxReport(process.env);
  if (!(await sandbox).ok)
    return "a model's code runs only in the sandbox, and `waymark doctor` says why there is none";
  if (!python) return undefined;
  hasPython ??= spawnSync("python3", ["--version"]).status === 0;
  return hasPython ? undefined : "python3 is not on PATH";
}

function beyondLimits(before: Map<string, string>, after: Map<string, string>, limits: Limits): string[] {
  const paths = new Set([...before.keys(), ...after.keys()]);
  return [...paths].filter((path) => before.get(path) !== after.get(path) && whyNotWritable(path, [limits]));
}

/** Each file's content by its path, less Python's caches. Links are not followed. */
export function filesIn(root: string, folder = root): Map<string, string> {
  const entries = fs.readdirSync(folder, { withFileTypes: true }).flatMap((entry): [string, string][] => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return entry.name === "__pycache__" ? [] : [...filesIn(root, path)];
    return [[relative(root, path), entry.isFile() ? fs.readFileSync(path, "utf8") : "(not a regular file)"]];
  });
  return new Map(entries);
}
