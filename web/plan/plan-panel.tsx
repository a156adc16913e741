import { memo, type ReactNode, useMemo, useRef, useState } from "react";
import type { Plan } from "../../src/plan/plan.ts";
import type { SessionView } from "../../src/session/view.ts";
import { visibleText } from "../../src/text/display.ts";
import { headline } from "../../src/text/text.ts";
import { t } from "../i18n/index.ts";
import { draftOf } from "../state/draft.ts";
import { useObservable } from "../state/observable.ts";
import { useSession } from "../state/session.ts";
import { Fold } from "../ui/fold.tsx";
import { Markdown } from "../ui/markdown.tsx";
import { OverviewEditor } from "./editor.tsx";
import { LimitList } from "./limits.tsx";
import { PlanFooter } from "./plan-footer.tsx";
import { PlanHeader } from "./plan-header.tsx";
import { NotRechecked } from "./proof.tsx";
import { StepList } from "./step-list.tsx";
import { StrandedEdits } from "./stranded-edits.tsx";

/** Longer notes start folded, so that they do not push the steps out of sight. */
const SHORT_NOTES = { ready: 400, started: 120 };

interface PlanPanelProps {
  saved: Plan;
  view: SessionView;
  inPane: boolean;
}

export const PlanPanel = memo(function PlanPanel({ saved, view, inPane }: PlanPanelProps): ReactNode {
  const unsaved = useObservable(useSession().unsaved);
  const draft = useMemo(() => draftOf(saved, unsaved), [saved, unsaved]);
  const [open, setOpen] = useState(true);
  const [editing, setEditing] = useState(false);
  const opener = useRef<Element>(null);
  const startEditing = (): void => {
    opener.current = document.activeElement;
    setEditing(!(open && editing));
    setOpen(true);
  };
  const stopEditing = (): void => {
    setEditing(false);
    if (opener.current instanceof HTMLElement) opener.current.focus();
  };
  return (
    <section className="plan" aria-label={t.plan.label}>
      <PlanHeader draft={draft} inPane={inPane} open={open} onToggle={() => setOpen(!open)} onEdit={startEditing} />
      <StrandedEdits draft={draft} />
      {open && (
        <div className="plan-body">
          {editing ? <OverviewEditor plan={draft.plan} onDone={stopEditing} /> : <Overview plan={draft.plan} />}
          <StepList draft={draft} view={view} />
          <NotRechecked view={view} />
        </div>
      )}
      <PlanFooter saved={saved} draft={draft} view={view} />
    </section>
  );
});

function Overview({ plan: { notes, limits, status } }: { plan: Plan }): ReactNode {
  const folded = notes.length > (status === "ready" ? SHORT_NOTES.ready : SHORT_NOTES.started);
  const preview = visibleText(headline(notes, 200)).replace(/^[-*#>\s]+|`|\*\*/g, "");
  return (
    <div className="overview">
      {notes.trim() && !folded && <Markdown whole text={notes} />}
      {notes.trim() && folded && (
        <Fold
          summary={
            <>
              <span className="call-label">{t.plan.notes}</span> <span className="one-line">{preview}</span>
            </>
          }
        >
          <Markdown whole text={notes} />
        </Fold>
      )}
      <LimitList limits={limits} />
    </div>
  );
}
