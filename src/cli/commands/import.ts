import { importSettings as copy, type Imported } from "../../agent/import/index.ts";
import { OTHER_AGENTS, type OtherAgent } from "../../agent/import/sources.ts";
import { WaymarkError } from "../../text/errors.ts";
import { indent, type Line, paragraphs, print, printJson, styled } from "../output/print.ts";
import type { Handler } from "./handler.ts";

export const importSettings: Handler = async (words, { json, dryRun }) => {
  const agents = words.length > 0 ? words.map(agentNamed) : undefined;
  const imported = await copy({ project: process.cwd(), env: process.env, agents, dryRun });
  if (json) for (const entry of imported) printJson(entry);
  else print(...paragraphs(...bySource(imported), summary(imported, dryRun)));
  return 0;
};

function agentNamed(word: string): OtherAgent {
  const agent = OTHER_AGENTS.find((name) => word.toLowerCase().startsWith(name));
  if (agent) return agent;
  throw new WaymarkError("invalid", `Name one of ${OTHER_AGENTS.join(", ")}, or none for all of them.`);
}

function bySource(imported: Imported[]): Line[][] {
  const headingOf = ({ from, to }: Imported): string => `${from} → ${to}`;
  return [...new Set(imported.map(headingOf))].map((heading) => [
    styled("bold", heading),
    ...indent(imported.filter((entry) => headingOf(entry) === heading).flatMap(entryLines)),
  ]);
}

function entryLines({ what, status, note }: Imported): Line[] {
  if (status === "left out") return [styled("yellow", `- ${what} is left out: ${note}`)];
  if (status === "present") return [styled("dim", `= ${what} (one is there already)`)];
  return [`+ ${what}`, ...(note ? [styled("yellow", `  To use it, ${note}.`)] : [])];
}

function summary(imported: Imported[], dryRun = false): Line[] {
  if (imported.length === 0) return ["No hooks or MCP servers of other agents were found."];
  const added = imported.filter(({ status }) => status === "new");
  if (added.length === 0) return ["There is nothing new to copy."];
  if (dryRun) return [`Nothing was copied. Without --dry-run, the ${added.length} marked + would be.`];
  const needsTrust = added.some(({ scope }) => scope === "project");
  return [`Copied ${added.length}.${needsTrust ? " The next run asks you to trust the project's." : ""}`];
}
