import { describeRule } from "../../present/wording.ts";
import type { Rule } from "../../session/events.ts";
import { WaymarkError } from "../../text/errors.ts";
import { type Context, withAgent } from "../context.ts";
import { readText } from "../input.ts";
import { print, printJson, table, tell } from "../output/print.ts";
import type { Handler } from "./handler.ts";

export const rules: Handler = async ([verb = "list", ...words], flags) => {
  if (verb === "list" && words.length === 0) return withAgent(flags, list);
  if (verb === "remove" && words.length > 0) return withAgent(flags, (context) => remove(words, context));
  const text = verb === "add" ? await readText(words) : "";
  if (text) return withAgent(flags, (context) => add(text, context));
  throw new WaymarkError("invalid", "Use waymark rules, waymark rules add TEXT, or waymark rules remove ID.");
};

async function list({ agent, flags }: Context): Promise<number> {
  const found = await agent.rules.list({ about: flags.about });
  if (flags.json) for (const rule of found) printJson(rule);
  else if (found.length > 0) print(table(found.map((rule) => [rule.id, describe(rule)])).join("\n"));
  else
    tell(
      `This project has no rules${flags.about ? ` about ${flags.about}` : ""}. Add one with waymark rules add TEXT.`,
    );
  return 0;
}

async function add(text: string, { agent, flags }: Context): Promise<number> {
  const rule = await agent.rules.add(text, { about: flags.about });
  if (flags.json) printJson(rule);
  else print(`Added rule ${rule.id}: ${describe(rule)}`);
  return 0;
}

/** Nothing is removed unless every id is right. */
async function remove(ids: string[], { agent, flags }: Context): Promise<number> {
  const chosen = (await agent.rules.list()).filter((rule) => ids.includes(rule.id));
  const unknown = ids.find((id) => !chosen.some((rule) => rule.id === id));
  if (unknown !== undefined) throw new WaymarkError("not_found", `There is no rule ${unknown}. See waymark rules.`);
  for (const rule of chosen) {
    await agent.rules.remove(rule.id);
    if (flags.json) printJson(rule);
    else print(`Removed rule ${rule.id}: ${describe(rule)}`);
  }
  return 0;
}

function describe(rule: Rule): string {
  return describeRule(rule).split(/\s+/).join(" ");
}
