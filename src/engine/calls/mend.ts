import { readGlob } from "../../plan/limits/globs.ts";
import { stepOf } from "../../session/state.ts";
import { laneIn, type RunContext } from "../run/context.ts";
import { mendArguments } from "./arguments.ts";
import type { AnyTool } from "./toolbox.ts";

type Args = Record<string, unknown>;

export interface Mended {
  args: Args;
  /** Tells the model of what was taken otherwise than it was sent. */
  remarks: string[];
}

/**
 * A call's arguments as they can be used. Only the project's own tools get more than a mend of form: their defaults
 * are known to be the careful choice, whereas another tool's `dry_run` must never be dropped.
 */
export function mendCall(run: RunContext, tool: AnyTool, sent: Args): Mended {
  const inForm = tool.validate(sent) ? mendArguments(sent, tool.schema) : sent;
  if (!run.workspace?.tools.some((own) => own === tool)) return { args: inForm, remarks: [] };
  const dropped = tool.validate(inForm) ? nonsenseIn(inForm, tool) : [];
  const args = Object.fromEntries(Object.entries(inForm).filter(([name]) => !dropped.includes(name)));
  const remarks = dropped.map((name) => `${name} made no sense in your call to ${tool.name}, so it was left out.`);
  if (typeof args.path !== "string") return { args, remarks };

  // Reading the wrong file does no harm. A write goes only to a file that the step names.
  const listed = stepOf(run.log.state, laneIn(run).attempt?.step)?.files ?? [];
  const named = listed.map((name) => readGlob(name)).flatMap(({ literal, base }) => (literal ? [base] : []));
  const path = run.workspace.pathMeant(args.path, { named, orExisting: tool.effect === "lookup" });
  if (path === undefined) return { args, remarks };
  const remark = `There is no ${args.path}, so it was taken to mean ${path}. Give paths relative to the project's root.`;
  return { args: { ...args, path }, remarks: [...remarks, remark] };
}

/** The optional arguments that spoil a call which is valid without them. */
function nonsenseIn(args: Args, { schema, validate }: AnyTool): string[] {
  const required = Array.isArray(schema.required) ? schema.required : [];
  const least = Object.fromEntries(Object.entries(args).filter(([name]) => required.includes(name)));
  if (validate(least)) return [];
  return Object.keys(args).filter((name) => validate({ ...least, [name]: args[name] }));
}
