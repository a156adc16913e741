import fs from "node:fs";
import { join } from "node:path";
import { createAgent } from "../src/index.ts";
import { type Replier, scriptedModel } from "../src/models/scripted/model.ts";
import { inScratch, timed } from "./measure.ts";

const MODEL_CALL_MS = 1000;

/** A plan with one step for each module, which ports it in three model calls. */
export interface PortingPlan {
  names: string[];
  check(name: string): string;
  /** Further files of the project. */
  files?: Record<string, string>;
  parallel?: number;
  proof?: boolean;
}

export function modules(count: number): string[] {
  return Array.from({ length: count }, (_, index) => `module${index + 1}`);
}

/** How long the plan takes. It throws unless every step is verified, and tried for proof where that is on, at no further call. */
export function timePlan({ names, check, files, parallel, proof = true }: PortingPlan): Promise<number> {
  return inScratch(async (scratch) => {
    const [project, home] = [join(scratch, "project"), join(scratch, "home")];
    for (const folder of [project, home]) fs.mkdirSync(folder);
    for (const name of names) fs.writeFileSync(join(project, `${name}.js`), `var ${name} = 1;\n`);
    for (const [name, text] of Object.entries(files ?? {})) fs.writeFileSync(join(project, name), text);
    const env = { PATH: process.env.PATH, HOME: home, WAYMARK_HOME: join(scratch, "state") };
    const model = scriptedModel(port, { delay: MODEL_CALL_MS });
    const agent = createAgent({ project, env, model, proof });
    try {
      const steps = names.map(
        (name, index) =>
          `${index + 1}. Port ${name}\n   - id: ${name}\n   - check: \`${check(name)}\`\n   - after: none\n`,
      );
      const { session } = await agent.importPlan(steps.join(""));
      const revision = (await session.view()).plan?.revision ?? 0;
      return await timed(async () => {
        const { records, reason } = await session.apply({ revision, parallel }).result;
        const good = records.filter(({ verified, proved }) => verified && (!proof || proved !== undefined));
        if (good.length < names.length) throw new Error(`The plan was not completed. ${reason}`);
        if (model.requests.length !== names.length * 3)
          throw new Error(`It took ${model.requests.length} model calls.`);
      });
    } finally {
      await agent.close();
    }
  });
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
