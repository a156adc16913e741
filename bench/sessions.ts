import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { createAgent } from "../src/index.ts";
import { scriptedModel } from "../src/testing.ts";
import { benchIn, COMMAND, runCommand } from "./command.ts";
import { FINISH } from "./instant-model.ts";
import { inScratch, median, type Row, timed } from "./measure.ts";

const SESSIONS = 1000;
const ROUNDS = 5;

/** The command in a project that has a thousand finished sessions of five steps. */
export function benchSessions(): Promise<Row[]> {
  return inScratch(async (scratch) => {
    const bench = benchIn(scratch, [["a.txt", "a\n"]]);
    const { project, env } = bench;
    const store = join(scratch, "state/waymark.db");
    const [name, args] = FINISH;
    const agent = createAgent({
      store,
      key: project,
      model: scriptedModel(() => ({ calls: [{ name, arguments: args }] })),
    });
    for (let index = 0; index < SESSIONS; index++) {
      const { session } = await agent.importPlan(`# Plan ${index}\n1. One\n2. Two\n3. Three\n4. Four\n5. Five\n`);
      await session.apply({ revision: 1 }).result;
    }
    await agent.close();

    const [listing, first]: [number[], number[]] = [[], []];
    for (let round = 0; round < ROUNDS; round++) {
      listing.push(
        await timed(async () => execFileSync(process.execPath, [COMMAND, "sessions"], { cwd: project, env })),
      );
      first.push((await runCommand(bench, ["run", "Work"], () => FINISH)).first);
    }
    return [
      { measure: "1,000 sessions: waymark sessions", value: median(listing), unit: "ms" },
      { measure: "1,000 sessions: start to first request", value: median(first), unit: "ms" },
      { measure: "1,000 sessions: the store", value: fs.statSync(store).size / 2 ** 20, unit: "MiB" },
    ];
  });
}
