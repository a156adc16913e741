import type { ReactNode } from "react";
import type { Plan } from "../../src/plan/plan.ts";
import { visibleLine, visibleText } from "../../src/text/display.ts";
import { headline } from "../../src/text/text.ts";
import { t } from "../i18n/index.ts";
import { Fold } from "../ui/fold.tsx";
import { Markdown } from "../ui/markdown.tsx";
import { type Caret, Editable } from "./editor.tsx";
import { LimitList } from "./limits.tsx";

/** Longer texts start folded, so that they do not push the steps out of sight. */
const SHORT = { list: { length: 110, lines: 1 }, pane: { length: 1200, lines: 8 } };

/** What stands above the steps. The list has its title in the header, and leaves the task to the conversation. */
export function Overview({
  plan,
  inPane,
  onEdit,
}: {
  plan: Plan;
  inPane: boolean;
  onEdit(caret: Caret): void;
}): ReactNode {
  const part = (field: "task" | "notes"): ReactNode => (
    <Part label={t.plan[field]} text={plan[field]} inPane={inPane} onEdit={(offset) => onEdit({ field, offset })} />
  );
  return (
    <div className="overview">
      {inPane && (
        <h2>
          <button type="button" className="plan-title" dir="auto" onClick={() => onEdit({})}>
            {visibleLine(plan.title) || t.plan.label}
          </button>
        </h2>
      )}
      {inPane && part("task")}
      {part("notes")}
      <LimitList limits={plan.limits} />
    </div>
  );
}

function Part(props: {
  label: string;
  text: string;
  inPane: boolean;
  onEdit(offset: number | undefined): void;
}): ReactNode {
  const { label, text, inPane, onEdit } = props;
  if (!text.trim()) return null;
  const whole = (
    <Editable text={text} onEdit={onEdit}>
      <Markdown whole text={text} />
    </Editable>
  );
  const { length, lines } = inPane ? SHORT.pane : SHORT.list;
  const isShort = text.length <= length && text.trim().split(/\n+/).length <= lines;
  if (isShort && inPane)
    return (
      <div>
        <h3>{label}</h3>
        {whole}
      </div>
    );
  if (isShort) return whole;
  const preview = visibleText(headline(text, 200)).replace(/^[-*#>\s]+|`|\*\*/g, "");
  const summary = (
    <>
      <span className="call-label">{label}</span> <span className="one-line">{preview}</span>
    </>
  );
  return <Fold summary={summary}>{whole}</Fold>;
}
