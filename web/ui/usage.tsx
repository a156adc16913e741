import type { ReactNode } from "react";
import type { ContextUse, Usage } from "../../src/session/events.ts";
import { isUnused, type StepUsage, shareOf } from "../../src/session/usage.ts";
import { formatCompact, formatDollars, formatPercent, t } from "../i18n/index.ts";

export function SessionUsage({ usage, context }: { usage: Usage; context?: ContextUse }): ReactNode {
  if (isUnused(usage)) return null;
  return (
    <span className="usage" title={t.conversation.usage(usage.input, usage.cached, usage.output)}>
      <span className="tokens">{tokensOf(usage)}</span>
      <span className={usage.cost === undefined && !usage.costAtLeast ? "no-cost" : undefined}>{costOf(usage)}</span>
      {context && <span>{t.usage.context(percentOf(context))}</span>}
    </span>
  );
}

export function UsedByStep({ used: { usage, context } }: { used: StepUsage }): ReactNode {
  const figures = [tokensOf(usage), costOf(usage), context && t.usage.fullest(percentOf(context))];
  return <p className="hint">{figures.filter(Boolean).join(" · ")}</p>;
}

function tokensOf({ input, output }: Usage): string {
  return t.conversation.tokens(formatCompact(input + output), input + output);
}

function costOf({ cost, costAtLeast }: Usage): string {
  if (cost !== undefined) return formatDollars(cost);
  return costAtLeast ? t.usage.atLeast(formatDollars(costAtLeast)) : t.usage.unknown;
}

function percentOf(context: ContextUse): string {
  return formatPercent(Math.ceil(shareOf(context) * 100) / 100);
}
