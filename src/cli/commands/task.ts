import { resolve } from "node:path";
import type { Run, Session } from "../../agent/api.ts";
import { WaymarkError } from "../../text/errors.ts";
import { type Context, withAgent } from "../context.ts";
import { isSameFile, readText, withPlanFile } from "../input.ts";
import { unfinishedLines } from "../output/next-commands.ts";
import { tell } from "../output/print.ts";
import { perform, reserveOut } from "../run/conclude.ts";
import type { Handler } from "./handler.ts";

export const ask = opening("question", (session, text, { signal }) => session.ask(text, { signal }));

const planTask = opening("task", (session, text, { signal }) => session.plan(text, { signal }));

export const plan: Handler = async (words, flags) => {
  const { from, asDocument } = flags;
  if (from === undefined && asDocument) throw new WaymarkError("invalid", "--as-document goes with --from FILE.");
  if (from === undefined) return planTask(words, flags);
  if (isSameFile(from, flags.out))
    throw new WaymarkError("invalid", "--out would replace the file that the plan is made from. Name another.");
  const file = await withPlanFile(from, (bytes) => bytes);
  const options = { path: from === "-" ? undefined : resolve(from), guidance: await readText(words), asDocument };
  const out = await reserveOut(flags);
  return withAgent(flags, async ({ agent, signal }) => {
    const session = await agent.createSession();
    return perform({ session, flags, out }, () => session.planFrom(file, { ...options, signal })).catch(
      async (error) => {
        // A file that was refused leaves no empty session to be taken for the latest.
        if ((await session.view()).seq === 0) await agent.deleteSession(session.id);
        throw error;
      },
    );
  });
};

export const run = opening("task", (session, text, { flags, signal }) =>
  session.run(text, { plan: flags.plan, parallel: flags.parallel, signal }),
);

/** A command that opens a session, or goes on in one, with a text. */
function opening(noun: "question" | "task", start: (session: Session, text: string, context: Context) => Run): Handler {
  return async (words, flags) => {
    const text = await readText(words);
    if (!text) throw new WaymarkError("invalid", `The ${noun} is empty. Give it in quotes, or - for standard input.`);
    const out = await reserveOut(flags);
    return withAgent(flags, async (context) => {
      const { agent } = context;
      if (noun === "task" && !flags.session) tell(...unfinishedLines(await agent.sessions(), flags));
      const session = await (flags.session ? agent.openSession(flags.session) : agent.createSession());
      return perform({ session, flags, out }, () => start(session, text, context));
    });
  };
}
