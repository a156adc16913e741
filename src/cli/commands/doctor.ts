import type { AgentOptions } from "../../agent/api.ts";
import { examine, type Finding } from "../../agent/doctor.ts";
import { agentOptions } from "../flags.ts";
import { indent, type Line, print, printJson, type Style, styled } from "../output/print.ts";
import { StatusLine } from "../output/status-line.ts";
import type { Handler } from "./handler.ts";

const MARKS: Record<Finding["status"], [mark: string, style: Style]> = {
  ok: ["✓", "green"],
  warning: ["!", "yellow"],
  problem: ["✗", "red"],
};

export const doctor: Handler = async (_, flags) => {
  const findings = flags.try ? await examineAndTry(agentOptions(flags)) : await examine(agentOptions(flags));
  if (flags.json) for (const finding of findings) printJson(finding);
  else print(...findings.flatMap(findingLines));
  return findings.some(({ status }) => status === "problem") ? 1 : 0;
};

/** The trial takes the place of the finding about the model. */
async function examineAndTry(options: AgentOptions): Promise<Finding[]> {
  const others = (await examine(options)).filter(({ name }) => name !== "Model");
  const { tryModel } = await import("../../agent/try-model/index.ts");
  const status = new StatusLine();
  return [...others, ...(await tryModel(options, (text) => status.begin(text)).finally(() => status.hide()))];
}

function findingLines({ name, status, summary, fix = [] }: Finding): Line[] {
  const [mark, style] = MARKS[status];
  const label = `${mark} ${name.padEnd(13)}`;
  return [styled(style, label + summary), ...indent(fix, label.length)];
}
