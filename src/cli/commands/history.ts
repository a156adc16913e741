import { listEarlierPlans } from "../../session/earlier-plans.ts";
import type { SessionView } from "../../session/view.ts";
import { visibleLine } from "../../text/display.ts";
import { headline } from "../../text/text.ts";
import { sessionWithWork, withAgent } from "../context.ts";
import { indent, print, printJson, styled, table, tell } from "../output/print.ts";
import type { Handler } from "./handler.ts";

interface ListedPlan {
  number: number;
  title: string;
  current: boolean;
  steps: { name: string; title: string; status: string }[];
}

export const history: Handler = (_, flags) =>
  withAgent(flags, async (context) => {
    const session = await sessionWithWork(context);
    const plans = plansOf(await session.view());
    if (flags.json) printJson({ type: "history", session: session.id, plans });
    else if (plans.length === 0) tell(`Session ${session.id} has had no plan. waymark diff shows what it changed.`);
    else {
      for (const { number, title, current, steps } of plans) {
        const heading = `Plan ${number}${current ? " (current)" : ""}${title ? `: ${visibleLine(title)}` : ""}`;
        const rows = steps.map(({ name, status, title }) => [
          name,
          status.replace("_", " "),
          visibleLine(headline(title, 80)),
        ]);
        print(styled("bold", heading), ...indent(table(rows)));
      }
      tell("waymark diff STEP and waymark undo STEP take the names on the left.");
    }
    return 0;
  });

function plansOf(view: SessionView): ListedPlan[] {
  const { plan, earlierPlans = [] } = view;
  const earlier = listEarlierPlans(view).map(({ steps, ...listed }) => ({
    ...listed,
    current: false,
    steps: steps.map(({ undone, ...step }) => ({ ...step, status: undone ? "undone" : "kept" })),
  }));
  if (!plan) return earlier.reverse();
  const steps = plan.steps.map(({ title, status }, index) => ({ name: `${index + 1}`, title, status }));
  return [...earlier.reverse(), { number: earlierPlans.length + 1, title: plan.title, current: true, steps }];
}
