import { examine, type Finding } from "../../agent/doctor.ts";
import { agentOptions } from "../flags.ts";
import { indent, type Line, print, printJson, type Style, styled } from "../output/print.ts";
import type { Handler } from "./handler.ts";

const MARKS: Record<Finding["status"], [mark: string, style: Style]> = {
  ok: ["✓", "green"],
  warning: ["!", "yellow"],
  problem: ["✗", "red"],
};

export const doctor: Handler = async (_, flags) => {
  const findings = await examine(agentOptions(flags));
  if (flags.json) for (const finding of findings) printJson(finding);
  else print(...findings.flatMap(findingLines));
  return findings.some(({ status }) => status === "problem") ? 1 : 0;
};

function findingLines({ name, status, summary, fix = [] }: Finding): Line[] {
  const [mark, style] = MARKS[status];
  const label = `${mark} ${name.padEnd(13)}`;
  return [styled(style, label + summary), ...indent(fix, label.length)];
}
