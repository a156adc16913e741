import type { Mode } from "../../session/events.ts";
import { say } from "../../text/messages/index.ts";
import { type RunContext, tellOnce } from "../run/context.ts";

/** The most that the list of skills takes: in bytes, and in bytes for each token of a small window. */
const SKILL_LIST = { bytes: 8000, perToken: 0.25 };

const CUT_TO_FIT = say("instructions_cut");

/** The brief's sections on instructions and skills. The user is told of each file that is cut or left out. */
export async function instructionsForBrief(
  run: RunContext,
  mode: Mode,
  window: number,
): Promise<{ instructions?: string; skills?: string; version: string }> {
  if (!run.instructionFiles) return { version: "" };
  const { files, warnings, version } = await run.instructionFiles.standing();
  for (const warning of warnings) await tellOnce(run, "warning", warning);
  const bytes = Math.min(SKILL_LIST.bytes, window * SKILL_LIST.perToken);
  return {
    instructions: files.map(({ path, text }) => `${path}:\n${text}`).join("\n\n"),
    // Chat has no tool with which to read a skill.
    skills: mode === "chat" ? undefined : run.instructionFiles.skillList(bytes),
    version,
  };
}

/** Warns where what was sent does not hold these instructions whole. */
export async function warnIfCut(run: RunContext, instructions: string | undefined, sent: string): Promise<void> {
  if (instructions && !sent.includes(instructions)) await tellOnce(run, "warning", CUT_TO_FIT);
}
