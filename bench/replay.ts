import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { type Agent, createAgent, formatPlan, type Step, type StepRecord } from "../src/index.ts";
import { type Replier, scriptedModel } from "../src/models/scripted/model.ts";
import { inScratch } from "./measure.ts";

// Does honest work suffer under proof? A scripted model replays a repository's real commits as the steps of plans,
// once with each step's files listed and once with none. The clone is only read, and its tests run in the sandbox.

const USAGE = `Usage: npx tsx bench/replay.ts CLONE PATH... --check COMMAND [--commits 21] [--per-plan 7]
It takes the latest commits on the first-parent line that change a PATH, and at which COMMAND passes.
Commits between two of those go in with the later one. Ignored files, such as installed packages, are copied along.`;

interface Commit {
  hash: string;
  /** The commit that the step starts from. */
  from: string;
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    check: { type: "string", default: "" },
    commits: { type: "string", default: "21" },
    "per-plan": { type: "string", default: "7" },
  },
});
const [clone = "", ...paths] = positionals;
const { check } = values;
const [wanted, perPlan] = [Number(values.commits), Number(values["per-plan"])];
if (!check || paths.length === 0 || !(wanted >= 1 && perPlan >= 1)) {
  console.error(USAGE);
  process.exit(2);
}

const commits = await chooseCommits();
console.log(`${commits.length} commits, ${commits[0]?.hash} to ${commits.at(-1)?.hash}, checked by \`${check}\``);
for (const listed of [true, false]) {
  console.log(`\n${listed ? "With files listed" : "With no files listed"}`);
  const records: StepRecord[] = [];
  for (let first = 0; first < commits.length; first += perPlan)
    records.push(...(await replay(commits.slice(first, first + perPlan), listed)));
  report(records);
}

function git(dir: string, ...args: string[]): string {
  return execFileSync("git", args, { cwd: dir, encoding: "utf8" }).trim();
}

/** Lends a copy of the clone at a commit, and an agent for it. */
function atCommit<T>(hash: string, model: Replier, work: (agent: Agent) => Promise<T>): Promise<T> {
  return inScratch(async (scratch) => {
    const [project, home] = [join(scratch, "project"), join(scratch, "home")];
    execFileSync("cp", ["-a", clone, project]);
    fs.mkdirSync(home);
    git(project, "checkout", "-qf", "--detach", hash);
    const env = { PATH: process.env.PATH, HOME: home, WAYMARK_HOME: join(scratch, "state") };
    const agent = createAgent({ project, env, model: scriptedModel(model) });
    try {
      return await work(agent);
    } finally {
      await agent.close();
    }
  });
}

function planText(steps: Step[]): string {
  return formatPlan({ title: "Replay", task: "", notes: "", limits: {}, steps, revision: 1, status: "ready" });
}

/** Oldest first. */
async function chooseCommits(): Promise<Commit[]> {
  const passing: string[] = [];
  for (const hash of git(clone, "log", "--first-parent", "--format=%h", "--", ...paths).split("\n")) {
    if (await passesAt(hash)) passing.unshift(hash);
    else console.log(`The check fails at ${hash}, which is left out.`);
    if (passing.length > wanted) break;
  }
  return passing.slice(1).map((hash, index) => ({ hash, from: passing[index] ?? hash }));
}

function passesAt(hash: string): Promise<boolean> {
  return atCommit(hash, applying([]), async (agent) => {
    const { session } = await agent.importPlan(planText([{ id: "all", title: hash, status: "completed", check }]));
    return (await session.verify().result).outcome === "completed";
  });
}

/** Applies the current step's commit and finishes. A step that is sent back is given up. */
function applying(plan: Commit[]): Replier {
  const asked = new Map<string, number>();
  return ({ text }) => {
    const id = [...text.matchAll(/Current step, .*?- id: (\S+)/gs)].at(-1)?.[1] ?? "";
    const commit = plan.find(({ hash }) => id === `c${hash}`);
    const calls = [
      { name: "run_command", arguments: { command: `git diff --binary ${commit?.from} ${commit?.hash} | git apply` } },
      { name: "finish", arguments: { outcome: "completed", summary: "Applied." } },
    ];
    const turn = asked.get(id) ?? 0;
    asked.set(id, turn + 1);
    return { calls: [calls[turn] ?? { name: "finish", arguments: { outcome: "failed", summary: "Sent back." } }] };
  };
}

function filesOf({ from, hash }: Commit): string[] {
  return git(clone, "diff", "--name-only", "--no-renames", "-z", from, hash).split("\0").filter(Boolean);
}

function replay(plan: Commit[], listed: boolean): Promise<StepRecord[]> {
  const steps = plan.map(
    (commit): Step => ({
      id: `c${commit.hash}`,
      title: git(clone, "log", "-1", "--format=%s", commit.hash),
      status: "pending",
      files: listed ? filesOf(commit) : undefined,
      check,
    }),
  );
  return atCommit(plan[0]?.from ?? "", applying(plan), async (agent) => {
    const { session } = await agent.importPlan(planText(steps));
    const revision = (await session.view()).plan?.revision ?? 0;
    const { outcome, reason, records } = await session.apply({ revision }).result;
    if (outcome !== "completed") throw new Error(`The plan ended as ${outcome}. ${reason}`);
    // A patch that did not apply would leave a step verified for nothing.
    for (const commit of plan) {
      const changed = records.find(({ step }) => step === `c${commit.hash}`)?.files.length;
      if (changed !== filesOf(commit).length)
        throw new Error(`The step for ${commit.hash} changed ${changed} of ${filesOf(commit).length} files.`);
    }
    return records;
  });
}

function report(records: StepRecord[]): void {
  const counts = {
    steps: records,
    verified: records.filter(({ verified }) => verified),
    proved: records.filter(({ verified, proved }) => verified && proved),
    "no proof": records.filter(({ proved }) => proved === undefined),
    "changed tests shown": records.filter(({ changedTests }) => changedTests),
  };
  for (const [name, { length }] of Object.entries(counts)) console.log(`  ${name.padEnd(20)} ${length}`);
  for (const { step = "", unverified, whyNoProof, changedTests } of records) {
    const remarks = [
      unverified && `not verified: ${unverified}`,
      whyNoProof && `no proof: ${whyNoProof}`,
      changedTests && `shown: ${changedTests.slice(0, 5).join(", ")}`,
    ];
    for (const remark of remarks) if (remark) console.log(`  ${step.slice(1)} ${remark}`);
  }
}
