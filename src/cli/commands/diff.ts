import { plainText } from "../../text/text.ts";
import { sessionWithWork, withAgent } from "../context.ts";
import { type Line, print, printJson, styled, tell } from "../output/print.ts";
import type { Handler } from "./handler.ts";

export const diff: Handler = ([step], flags) =>
  withAgent(flags, async (context) => {
    const session = await sessionWithWork(context);
    const patch = await session.diff(step);
    if (flags.json) printJson({ type: "diff", session: session.id, step, diff: patch });
    else if (!patch) tell("No files were changed.");
    else if (process.stdout.isTTY) for (const line of patch.replace(/\r?\n$/, "").split(/\r?\n/)) print(coloured(line));
    // CRLF stays, so that `git apply` takes the patch.
    else process.stdout.write(patch.split("\r\n").map(plainText).join("\r\n"));
    return 0;
  });

function coloured(line: string): Line {
  if (/^(diff |--- |\+\+\+ )/.test(line)) return styled("bold", line);
  if (line.startsWith("@@")) return styled("cyan", line);
  if (line.startsWith("+")) return styled("green", line);
  return line.startsWith("-") ? styled("red", line) : line;
}
