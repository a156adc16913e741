import { execFileSync } from "node:child_process";
import { type Bench, benchIn, type Measured, runCommand } from "./command.ts";
import { FINISH, type Move } from "./instant-model.ts";
import { inScratch, mean, median, type Row, timed } from "./measure.ts";

const ROUNDS = 5;

const pathOf = (index: number): string => `src/d${Math.floor(index / 50)}/f${index}.ts`;
const read = (nth: number): Move => ["read_file", { path: pathOf(nth) }];
const echo = (nth: number): Move => ["run_command", { command: `echo ${nth}` }];

/** What the built command adds to a model that answers at once, with the store, the snapshots and the sandbox on. */
export async function benchMoves(): Promise<Row[]> {
  return [
    ...(await inScratch((scratch) => usual(projectOf(scratch, 2000)))),
    ...(await inScratch((scratch) => large(projectOf(scratch, 50_000)))),
  ];
}

function projectOf(scratch: string, size: number): Bench {
  return benchIn(
    scratch,
    Array.from({ length: size }, (_, index) => [pathOf(index), `export const value${index} = ${index};\n`]),
  );
}

function moves(bench: Bench, amount: number, move: (nth: number) => Move): Promise<Measured> {
  return runCommand(bench, ["run", "Work", "--context", "1000000"], (nth) => (nth < amount ? move(nth) : FINISH));
}

async function usual(bench: Bench): Promise<Row[]> {
  const cold = await moves(bench, 3, echo);
  const [bare, reads, commands]: [number[], Measured[], Measured[]] = [[], [], []];
  for (let round = 0; round < ROUNDS; round++) {
    bare.push(await timed(async () => execFileSync(process.execPath, ["-e", "0"], { env: bench.env })));
    reads.push(await moves(bench, 50, read));
    commands.push(await moves(bench, 50, echo));
  }
  const long = await moves(bench, 500, read);
  return [
    { measure: "node -e 0", value: median(bare), unit: "ms" },
    { measure: "start to first request", value: median(reads.map(({ first }) => first)), unit: "ms" },
    { measure: "start to first request, the first time ever", value: cold.first, unit: "ms" },
    { measure: "first request", value: cold.exchanges[0]?.bytes ?? Number.NaN, unit: "bytes" },
    { measure: "a file read", value: median(reads.map(({ gaps }) => mean(gaps))), unit: "ms" },
    { measure: "a file read, moves 451 to 500", value: mean(long.gaps.slice(450)), unit: "ms" },
    { measure: "a sandboxed command, 2,000 files", value: median(commands.map(({ gaps }) => mean(gaps))), unit: "ms" },
    { measure: "peak memory, 50 reads", value: median(reads.map(({ peakMiB }) => peakMiB)), unit: "MiB" },
    { measure: "peak memory, 500 reads", value: long.peakMiB, unit: "MiB" },
  ];
}

async function large(bench: Bench): Promise<Row[]> {
  await moves(bench, 1, echo);
  const { first, gaps } = await moves(bench, 15, echo);
  return [
    { measure: "start to first request, 50,000 files", value: first, unit: "ms" },
    { measure: "a sandboxed command, 50,000 files", value: median(gaps), unit: "ms" },
  ];
}
