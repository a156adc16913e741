import { count } from "../../text/text.ts";
import { withAgent } from "../context.ts";
import { print, printJson } from "../output/print.ts";
import type { Handler } from "./handler.ts";

export const adopt: Handler = ([folder = ""], flags) =>
  withAgent(flags, async ({ agent }) => {
    await agent.adopt(folder);
    const [sessions, rules] = [(await agent.sessions()).length, (await agent.rules.list()).length];
    if (flags.json) printJson({ type: "adopted", folder, sessions, rules });
    else print(`Adopted ${folder}. This project now has ${count(sessions, "session")} and ${count(rules, "rule")}.`);
    return 0;
  });
