import type { Patch } from "../../session/changes.ts";
import { exactText } from "../../text/display.ts";
import { sessionWithWork, withAgent } from "../context.ts";
import { indent, type Line, print, printJson, styled, tell } from "../output/print.ts";
import type { Handler } from "./handler.ts";

const NO_CHANGES = "No files were changed.";

export const diff: Handler = ([step], flags) =>
  withAgent(flags, async (context) => {
    const session = await sessionWithWork(context);
    if (!flags.json && !process.stdout.isTTY) return writePatch(await session.patch(step));
    const patch = await session.diff(step);
    if (flags.json) printJson({ type: "diff", session: session.id, step, diff: patch });
    else if (!patch) tell(NO_CHANGES);
    else for (const line of patch.replace(/\r?\n$/, "").split(/\r?\n/)) print(coloured(line));
    return 0;
  });

function writePatch({ bytes, missing }: Patch): number {
  process.stdout.write(bytes);
  if (missing.length > 0) {
    tell(styled("red", "The patch lacks these files, whose content is not kept:"), ...indent(missing.map(exactText)));
    return 1;
  }
  if (bytes.length === 0) tell(NO_CHANGES);
  return 0;
}

function coloured(line: string): Line {
  if (/^(diff |--- |\+\+\+ )/.test(line)) return styled("bold", line);
  if (line.startsWith("@@")) return styled("cyan", line);
  if (line.startsWith("+")) return styled("green", line);
  return line.startsWith("-") ? styled("red", line) : line;
}
