import { stepNumber } from "../../plan/steps.ts";
import { describeContext, describeStepUsage, describeUsage } from "../../present/usage.ts";
import { isUnused } from "../../session/usage.ts";
import { figure } from "../../text/text.ts";
import type { Ui } from "../ui.ts";

export function showCost(ui: Ui): void {
  const { usage, stepUsage = [], context, plan } = ui.thread.view;
  const details = [
    ...stepUsage.map((used) => `Step ${stepNumber(plan, used.step)}: ${describeStepUsage(used)}`),
    ...(context
      ? [`In use now: ${describeContext(context)}, ${figure(context.tokens)} of ${figure(context.window)} tokens`]
      : []),
  ];
  ui.say(isUnused(usage) ? "This session has used nothing yet." : `Tokens: ${describeUsage(usage)}`, { details });
}
