import type { Run, Session } from "../../agent/api.ts";
import { WaymarkError } from "../../text/errors.ts";
import { type Context, withAgent } from "../context.ts";
import { readText } from "../input.ts";
import { unfinishedLines } from "../output/next-commands.ts";
import { tell } from "../output/print.ts";
import { perform, reserveOut } from "../run/conclude.ts";
import type { Handler } from "./handler.ts";

export const ask = opening("question", (session, text, { signal }) => session.ask(text, { signal }));

export const plan = opening("task", (session, text, { signal }) => session.plan(text, { signal }));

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
