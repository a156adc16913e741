import type * as z from "zod";
import { problemsWith } from "../../engine/calls/define-tool.ts";
import { WaymarkError } from "../../text/errors.ts";

/** Refuses what a caller gave, unless it fits the schema. `what` names it in the error. */
export function requireValid(what: string, schema: z.ZodType, value: unknown): void {
  const problem = problemsWith(schema, value);
  if (problem) throw new WaymarkError("invalid", `Wrong ${what}: ${problem}.`);
}
