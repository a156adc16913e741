import * as z from "zod";
import { engineTool } from "./engine-tool.ts";

export const finish = engineTool({
  name: "finish",
  description:
    "End the current step, or the task if there is no plan. summary: what you did, for the user's report and for later steps. output: the work product where that is text (findings, a draft, an answer); later steps get it whole.",
  args: z.object({ outcome: z.enum(["completed", "failed"]), summary: z.string(), output: z.string().optional() }),
  effect: "change",
  modes: ["agent"],
  final: true,
  act: (claim, { run, end }) => end({ ok: true, text: "Noted.", events: [{ type: "claimed", lane: run.lane, claim }] }),
});
