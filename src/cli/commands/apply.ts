import { resolve } from "node:path";
import type { Session } from "../../agent/api.ts";
import { describeLimits } from "../../plan/limits/limits.ts";
import { isFinished, type Plan } from "../../plan/plan.ts";
import { exactText, hasHidden } from "../../text/display.ts";
import { WaymarkError } from "../../text/errors.ts";
import { count } from "../../text/text.ts";
import { type Context, sessionWithPlan, withAgent } from "../context.ts";
import { withPlanFile } from "../input.ts";
import { titleOf } from "../output/event-lines.ts";
import { indent, type Line, styled, tell, warning } from "../output/print.ts";
import { concludeIdle, perform, reserveOut } from "../run/conclude.ts";
import { setTicking } from "../run/tick.ts";
import type { Handler } from "./handler.ts";

export const apply: Handler = async ([file], flags) => {
  if (file !== undefined && flags.session)
    throw new WaymarkError("invalid", "Give a plan file or --session, not both.");
  const out = await reserveOut(flags);
  return withAgent(flags, async (context) => {
    const { session, changed, warnings } = await sessionFor(file, context);
    tell(...warnings.map(warning));
    const { plan } = await session.view();
    if (!plan) throw new WaymarkError("not_found", `Session ${session.id} has no plan.`);
    await setTicking(session, context, file);
    const job = { session, flags, out };
    if (plan.status === "completed")
      return concludeIdle(job, "completed", "The plan is already complete.", context.signal);

    tell(
      ...(flags.json ? [] : [heading(plan), ...limitLines(plan), ...(flags.skipOptional ? [] : optionalLines(plan))]),
      ...grantLines(plan),
      ...hiddenLines(plan),
      ...changedLines(changed),
    );
    const { until, phase, skipOptional, parallel } = flags;
    const course = { until, phase, skipOptional, parallel, signal: context.signal };
    return perform(job, () => session.apply({ revision: plan.revision, ...course }));
  });
};

async function sessionFor(
  file: string | undefined,
  context: Context,
): Promise<{ session: Session; changed: string[]; warnings: string[] }> {
  if (file === undefined) return { session: await sessionWithPlan(context), changed: [], warnings: [] };
  return withPlanFile(file, (bytes) => context.agent.importPlan(bytes, { path: resolve(file) }));
}

function heading(plan: Plan): Line {
  const { status, steps } = plan;
  const finished = steps.filter(isFinished).length;
  const size = `${count(steps.length, "step")}${finished > 0 ? `, ${finished} finished` : ""}`;
  return styled("bold", `${status === "ready" ? "Applying" : "Going on with"}: ${titleOf(plan)} (${size})`);
}

function limitLines({ limits }: Plan): Line[] {
  return indent(describeLimits({ ...limits, outside: undefined }));
}

function optionalLines({ steps }: Plan): Line[] {
  const { length } = steps.filter((step) => step.optional && !isFinished(step));
  return length > 0 ? indent([`It has ${count(length, "optional step")}, which only --skip-optional leaves out.`]) : [];
}

function grantLines({ limits: { outside = [] } }: Plan): Line[] {
  if (outside.length === 0) return [];
  return [
    styled("yellow", "This plan lets these commands run outside the sandbox:"),
    ...indent(outside.map(exactText)),
  ];
}

/** A file that Waymark did not write can hold these characters unmarked, so its reader may have missed them. */
function hiddenLines({ steps }: Plan): Line[] {
  const checks = steps.flatMap(({ check }) => (check && hasHidden(check) ? [exactText(check)] : []));
  return checks.length > 0 ? [warning("these checks hold characters that do not show:"), ...indent(checks)] : [];
}

function changedLines(changed: string[]): Line[] {
  return changed.length > 0
    ? [warning("these files have changed since the plan was saved:"), ...indent(changed.map(exactText))]
    : [];
}
