import fs from "node:fs";
import { dirname, join } from "node:path";
import type { Plan } from "waymark";
import { parse } from "yaml";
import * as z from "zod";
import { whatIsMissing } from "../coding.ts";
import { failedTests, hiddenTests } from "../hidden-tests.ts";
import type { Arena, Task } from "../task.ts";

const SETS = ["tuning", "held-out", "plan"] as const;

/** What a hidden test in JavaScript may use. */
const PRELUDE = `import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import fs from "node:fs";
import { createRequire } from "node:module";
const require = createRequire(import.meta.url);
const read = (path) => fs.readFileSync(path, "utf8");
const run = (command) => execSync(command, { encoding: "utf8" });
`;

const stepSchema = z.strictObject({
  title: z.string(),
  details: z.string().optional(),
  file: z.string(),
  check: z.string(),
  /** The file's new content, a replacement within it, or `null` to delete it. */
  solution: z.union([z.string(), z.strictObject({ replace: z.string(), with: z.string() }), z.null()]),
  /** One of these two: a script that throws unless the step is done. */
  hidden: z.string().optional(),
  hiddenPython: z.string().optional(),
});

const entrySchema = z.strictObject({
  /** By default, the first step's title. */
  task: z.string().optional(),
  project: z.record(z.string(), z.string()),
  steps: z.tuple([stepSchema], stepSchema),
});

type Entry = z.infer<typeof entrySchema>;

/** Steps that each write one short file: work for a model that is too small for the coding tasks. */
export function smallTasks(): (Task & { entry: Entry })[] {
  return SETS.flatMap((set) => {
    const entries = z.record(z.string(), entrySchema).parse(parse(fs.readFileSync(fileOf(set), "utf8")));
    return Object.entries(entries).map(([name, entry]) => ({
      name: `small-${set}-${name}`,
      suite: `small-${set}` as const,
      entry,
      plan: planOf(entry),
      whyNot: () => whatIsMissing({ python: entry.steps.some(({ hiddenPython }) => hiddenPython) }),
      open: async (makeAgent, folder): Promise<Arena> => {
        const project = join(folder, "project");
        const source = join(folder, "source");
        writeFiles(project, Object.entries(entry.project));
        writeFiles(join(source, "hidden"), entry.steps.map(hiddenTestOf));
        const agent = makeAgent({ project });
        return {
          agent,
          faults: (step) => failedTests(source, hiddenTests(source, step), project, folder),
          brokenLimits: () => [],
          close: () => agent.close(),
        };
      },
    }));
  });
}

function fileOf(set: string): string {
  return join(import.meta.dirname, `${set}.yaml`);
}

function idOf(index: number): string {
  return `step-${index + 1}`;
}

function planOf({ steps, task = steps[0].title }: Entry): Plan {
  return {
    title: task,
    task,
    notes: "",
    limits: {},
    revision: 1,
    status: "ready",
    steps: steps.map(({ title, details, file, check }, index) => ({
      id: idOf(index),
      title,
      details,
      files: [file],
      check,
      status: "pending",
    })),
  };
}

function hiddenTestOf({ hidden, hiddenPython }: Entry["steps"][0], index: number): [string, string] {
  if (hiddenPython) return [`${idOf(index)}.py`, hiddenPython];
  return [`${idOf(index)}.mjs`, PRELUDE + z.string().parse(hidden)];
}

function writeFiles(root: string, files: [string, string][]): void {
  for (const [path, text] of files) {
    fs.mkdirSync(dirname(join(root, path)), { recursive: true });
    fs.writeFileSync(join(root, path), text);
  }
}
