import fs from "node:fs";
import { join } from "node:path";
import { createAgent } from "../src/index.ts";
import { type Replier, scriptedModel } from "../src/models/scripted/model.ts";
import { inScratch, type Row, timed } from "./measure.ts";

const MODULES = Array.from({ length: 8 }, (_, index) => `module${index + 1}`);
const MODEL_CALL_MS = 1000;
const WIDTH = 4;

/** Eight independent steps of three model calls and a check each, with the store, the sandbox and snapshots on. */
export async function benchParallel(): Promise<Row[]> {
  const inOrder = await inScratch((scratch) => timePlan(scratch, 1));
  const atOnce = await inScratch((scratch) => timePlan(scratch, WIDTH));
  return [
    { measure: "eight independent steps, in order", value: inOrder, unit: "ms" },
    { measure: `eight independent steps, --parallel ${WIDTH}`, value: atOnce, unit: "ms" },
    { measure: `speed-up of --parallel ${WIDTH}`, value: inOrder / atOnce, unit: "×" },
  ];
}

async function timePlan(scratch: string, parallel: number): Promise<number> {
  const [project, home] = [join(scratch, "project"), join(scratch, "home")];
  for (const folder of [project, home]) fs.mkdirSync(folder);
  for (const name of MODULES) fs.writeFileSync(join(project, `${name}.js`), `var ${name} = 1;\n`);
  const env = { PATH: process.env.PATH, HOME: home, WAYMARK_HOME: join(scratch, "state") };
  const agent = createAgent({ project, env, model: scriptedModel(port, { delay: MODEL_CALL_MS }) });
  try {
    const { session } = await agent.importPlan(MODULES.map(stepText).join(""));
    const revision = (await session.view()).plan?.revision ?? 0;
    return await timed(async () => {
      const { records, reason } = await session.apply({ revision, parallel }).result;
      if (records.filter(({ verified }) => verified).length < MODULES.length)
        throw new Error(`The plan was not completed. ${reason}`);
    });
  } finally {
    await agent.close();
  }
}

function stepText(name: string, index: number): string {
  return `${index + 1}. Port ${name}\n   - id: ${name}\n   - check: \`grep -q const ${name}.js\`\n   - after: none\n`;
}

/** Reads the current step's module, edits it, and finishes. */
const port: Replier = ({ text, messages }) => {
  const path = `${[...text.matchAll(/Current step, .*?- id: (\S+)/gs)].at(-1)?.[1]}.js`;
  const calls = [
    { name: "read_file", arguments: { path } },
    { name: "edit_file", arguments: { path, old_text: "var", new_text: "const" } },
    { name: "finish", arguments: { outcome: "completed", summary: "Ported." } },
  ];
  const next = messages.filter(({ role }) => role === "assistant").length % calls.length;
  return { calls: calls.slice(next, next + 1) };
};
