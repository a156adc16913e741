import type { ReactNode } from "react";
import type { SessionView } from "../../src/session/view.ts";
import { visibleLine, visibleText } from "../../src/text/display.ts";
import { t } from "../i18n/index.ts";
import { ChangeList } from "../plan/change-list.tsx";
import { LimitList, Literals } from "../plan/limits.tsx";
import { useObservable } from "../state/observable.ts";
import { useSession } from "../state/session.ts";
import { Button } from "../ui/button.tsx";
import { Literal } from "../ui/code.tsx";
import { Fold } from "../ui/fold.tsx";
import { FileIcon, HistoryIcon, VerifiedIcon } from "../ui/icons.ts";
import { Markdown } from "../ui/markdown.tsx";
import type { PlanRevision, ReviewedPlan } from "./history.ts";
import { openPlace } from "./open.ts";

interface RevisionProps {
  view: SessionView;
  plan: ReviewedPlan;
  shown: PlanRevision;
  onRestored(): void;
}

/** A plan as one of its revisions had it, to read and to restore. */
export function Revision({ view, plan, shown, onRestored }: RevisionProps): ReactNode {
  const session = useSession();
  const unsaved = useObservable(session.unsaved).length > 0 && view.plan !== undefined;
  const { revision, title, task, notes, limits, steps } = shown.plan;
  // Unsaved edits become a revision first, so that they can be restored in their turn.
  const restore = async (): Promise<void> => {
    await session.send({ type: "restore", to: revision, revision: view.plan && (await session.save(view.plan)) });
    onRestored();
  };
  const isCurrent = revision === view.plan?.revision;
  return (
    <>
      <header>
        <h3 dir="auto">{visibleLine(title) || t.earlier.numbered(plan.number)}</h3>
        <select
          aria-label={t.plan.history}
          value={revision}
          onChange={({ target }) => openPlace(session.id, { revision: Number(target.value) })}
        >
          {plan.revisions.toReversed().map((other) => (
            <option key={other.seq} value={other.plan.revision}>
              {t.plan.revision(other.plan.revision)} · {t.plan.by[other.by]}
            </option>
          ))}
        </select>
        {!isCurrent && (
          <Button icon={HistoryIcon} off={view.running} action={restore}>
            {t.plan.restore(revision)}
          </Button>
        )}
      </header>
      {!isCurrent && (
        <p className="hint">
          {view.running ? t.review.pauseFirst : t.review.restoreHint} {unsaved && `${t.draft.savedFirst}.`}
        </p>
      )}
      {shown.changes.length > 0 && (
        <Fold className="proofs" summary={<h4>{t.review.whatChanged}</h4>} startOpen>
          {shown.reason && <p>{visibleText(shown.reason)}</p>}
          <ChangeList changes={shown.changes} />
        </Fold>
      )}
      {task && (
        <p className="as-typed hint" dir="auto">
          {t.plan.task}: {visibleText(task)}
        </p>
      )}
      {notes.trim() && <Markdown whole text={notes} />}
      <LimitList limits={limits} />
      <ol className="revision-steps" aria-label={t.plan.stepsLabel}>
        {steps.map((step, index) => (
          <li key={step.id}>
            <span className="review-number">{index + 1}</span>
            <div>
              <h4 dir="auto">
                {visibleLine(step.title)} {step.optional && <span className="tag">{t.step.optional}</span>}
              </h4>
              {step.details && <Markdown whole text={step.details} />}
              <ul className="facts">
                {step.files && (
                  <li>
                    <FileIcon role="img" aria-label={t.step.files} /> <Literals items={step.files} />
                  </li>
                )}
                {step.check && (
                  <li>
                    <VerifiedIcon role="img" aria-label={t.step.check} /> <Literal>{step.check}</Literal>
                  </li>
                )}
              </ul>
            </div>
          </li>
        ))}
      </ol>
    </>
  );
}
