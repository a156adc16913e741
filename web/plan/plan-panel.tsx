import { memo, type ReactNode, useDeferredValue, useMemo, useRef, useState } from "react";
import { flushSync } from "react-dom";
import type { Plan } from "../../src/plan/plan.ts";
import { isLong } from "../../src/present/outline.ts";
import type { SessionView } from "../../src/session/view.ts";
import { t } from "../i18n/index.ts";
import { type Draft, draftOf } from "../state/draft.ts";
import { useObservable } from "../state/observable.ts";
import { useSession } from "../state/session.ts";
import { Button } from "../ui/button.tsx";
import { SpinnerIcon } from "../ui/icons.ts";
import { type Caret, OverviewEditor } from "./editor.tsx";
import { Overview } from "./overview.tsx";
import { PlanFooter } from "./plan-footer.tsx";
import { PlanHeader } from "./plan-header.tsx";
import { NotRechecked } from "./proof.tsx";
import { currentStep } from "./steps/outline.ts";
import { StepList } from "./steps/step-list.tsx";
import { useFollow } from "./steps/use-follow.ts";
import { StrandedEdits } from "./stranded-edits.tsx";
import { takeBackByKey } from "./take-back.tsx";

interface PlanPanelProps {
  saved: Plan;
  view: SessionView;
  /** In the pane the plan is a document. Above the input box it is a list of titles. */
  inPane: boolean;
}

export const PlanPanel = memo(function PlanPanel({ saved, view, inPane }: PlanPanelProps): ReactNode {
  const session = useSession();
  const unsaved = useObservable(session.unsaved);
  const draft = useMemo(() => draftOf(saved, unsaved), [saved, unsaved]);
  const [open, setOpen] = useState(true);
  const [caret, setCaret] = useState<Caret>();
  const element = useRef<HTMLElement>(null);
  const opener = useRef<Element>(null);
  const startEditing = (at: Caret): void => {
    opener.current = document.activeElement;
    setCaret(at);
    setOpen(true);
  };
  const stopEditing = (): void => {
    flushSync(() => setCaret(undefined));
    const next = element.current?.contains(opener.current)
      ? opener.current
      : element.current?.querySelector("h2 button");
    if (next instanceof HTMLElement) next.focus();
  };
  return (
    <section
      ref={element}
      className={inPane ? "plan document" : "plan list"}
      aria-label={t.plan.label}
      onKeyDown={(event) => takeBackByKey(event, session.history)}
    >
      <PlanHeader
        draft={draft}
        inPane={inPane}
        running={view.running}
        open={open}
        onToggle={() => setOpen(!open)}
        onEdit={() => (open && caret ? stopEditing() : startEditing({}))}
      />
      <StrandedEdits draft={draft} view={view} />
      {open && (
        <PlanBody draft={draft} view={view} inPane={inPane}>
          {caret ? (
            <OverviewEditor plan={draft.plan} caret={caret} onDone={stopEditing} />
          ) : (
            <Overview plan={draft.plan} inPane={inPane} onEdit={startEditing} />
          )}
        </PlanBody>
      )}
      <PlanFooter saved={saved} draft={draft} view={view} />
    </section>
  );
});

/** The part that scrolls. Its `children` stand above the steps. */
function PlanBody(props: { draft: Draft; view: SessionView; inPane: boolean; children: ReactNode }): ReactNode {
  const { draft, view, inPane, children } = props;
  const [typed, setTyped] = useState("");
  const query = useDeferredValue(typed.trim());
  const { scroller, lost, toCurrent } = useFollow(currentStep(draft.plan)?.id, draft.plan.status === "in_progress");
  return (
    <>
      {(isLong(draft.plan) || typed) && (
        <input
          type="search"
          className="find-step"
          aria-label={t.plan.find}
          placeholder={t.plan.find}
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
        />
      )}
      <div className="plan-view">
        <div ref={scroller} className="plan-body">
          <div>
            {!query && children}
            <StepList draft={draft} view={view} inFull={inPane} query={query} />
            <NotRechecked view={view} />
          </div>
        </div>
        {lost && (
          <Button className="to-current" icon={SpinnerIcon} onClick={toCurrent}>
            {t.plan.toCurrent}
          </Button>
        )}
      </div>
    </>
  );
}
