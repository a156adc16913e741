import fs from "node:fs";
import { join } from "node:path";
import { benchIn, type Measured, runCommand } from "./command.ts";
import { FINISH } from "./instant-model.ts";
import { inScratch, mean, median, type Row, sum } from "./measure.ts";

const ROUNDS = 3;

/** What long plans cost, in input sent and in time. */
export async function benchPlans(): Promise<Row[]> {
  const forty = [
    ...inputRows("40 steps of 20 KB", await apply(40, 20_000, 1)),
    ...inputRows("the same, each read again", await apply(40, 20_000)),
  ];
  const long = await apply(500, 200);
  const stepTime = (from: number): number => 2 * mean(long.gaps.slice(2 * from, 2 * (from + 50)));
  return [
    ...forty,
    { measure: "500 steps: start to first request", value: long.first, unit: "ms" },
    { measure: "500 steps: a step of two moves, steps 1 to 50", value: stepTime(0), unit: "ms" },
    { measure: "500 steps: a step of two moves, steps 451 to 500", value: stepTime(450), unit: "ms" },
    {
      measure: "500 steps: largest request",
      value: Math.max(...long.exchanges.map(({ bytes }) => bytes)) / 1e3,
      unit: "KB",
    },
    { measure: "500 steps: peak memory", value: long.peakMiB, unit: "MiB" },
  ];
}

function inputRows(what: string, measured: Measured & { repeated: number[] }): Row[] {
  const sent = sum(measured.exchanges.map(({ bytes }) => bytes));
  return [
    { measure: `${what}: input sent`, value: sent / 1e6, unit: "MB" },
    { measure: `${what}: of one ever-growing conversation`, value: (100 * sent) / everGrowing(measured), unit: "%" },
    { measure: `${what}: repeats the request before`, value: (100 * sum(measured.repeated)) / sent, unit: "%" },
  ];
}

/** How CPU time grows from 200 steps to the most that a plan may have. */
export async function benchScaling(): Promise<Row[]> {
  const [short, long]: [number[], number[]] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    short.push((await apply(200, 200)).cpu);
    long.push((await apply(2000, 200)).cpu);
  }
  return [
    { measure: "200 steps: CPU time", value: median(short), unit: "ms" },
    { measure: "2,000 steps: CPU time", value: median(long), unit: "ms" },
    { measure: "2,000 steps against 200", value: median(long) / median(short), unit: "times" },
  ];
}

/**
 * Each step comes with one file, reads it or `limit` lines of it, and finishes. `repeated` is how many bytes at the start
 * of each request the one before had too.
 */
function apply(steps: number, fileSize: number, limit?: number): Promise<Measured & { repeated: number[] }> {
  const numbers = Array.from({ length: steps }, (_, index) => index + 1);
  const content = (step: number): string => `${`const value = compute(${step});`.padEnd(49)}\n`.repeat(fileSize / 50);
  return inScratch(async (scratch) => {
    const bench = benchIn(
      scratch,
      numbers.map((step) => [`m${step}.js`, content(step)]),
    );
    const plan = join(scratch, "plan.md");
    fs.writeFileSync(plan, numbers.map((step) => `${step}. Review module ${step}\n   - files: m${step}.js\n`).join(""));
    const repeated: number[] = [];
    let before = "";
    const measured = await runCommand(bench, ["apply", plan], (nth, body) => {
      const { tools, messages } = JSON.parse(body);
      // In the order in which providers cache them.
      const prompt = JSON.stringify([tools, ...messages]);
      repeated.push(sharedStart(before, prompt));
      before = prompt;
      return nth % 2 === 0 ? ["read_file", { path: `m${nth / 2 + 1}.js`, limit }] : FINISH;
    });
    return { ...measured, repeated };
  });
}

function sharedStart(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

/** The same moves with no restart: where a request shrank, it grows as it did a step earlier instead. */
function everGrowing({ exchanges }: Measured): number {
  const sizes = exchanges.map(({ bytes }) => bytes);
  const growth = sizes.map((size, nth) => size - (sizes[nth - 1] ?? 0));
  let size = 0;
  return sum(growth.map((added, nth) => (size += added > 0 ? added : (growth[nth - 2] ?? 0))));
}
