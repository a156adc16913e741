import { type ReactNode, useEffect, useMemo, useRef, useState } from "react";
import * as z from "zod";
import { t } from "../i18n/index.ts";
import { NoticeBar } from "../pages/notice-bar.tsx";
import { keptObservable, useObservable } from "../state/observable.ts";
import { useSession } from "../state/session.ts";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { DiffLines } from "../ui/diff.tsx";
import { DiffIcon, QuestionIcon } from "../ui/icons.ts";
import { AllChanges, FileChanges, StepChanges } from "./changes.tsx";
import { CommentBar } from "./comment-bar.tsx";
import { CommentCount, CommentedLines, Comments } from "./commented-lines.tsx";
import { commentSchema, writtenOf } from "./comments.ts";
import { Contents } from "./contents.tsx";
import { plansOf, reviewedStep } from "./history.ts";
import { openPlace, type Place, reviewed } from "./open.ts";
import { Revision } from "./revision.tsx";

const close = (): void => reviewed.set(undefined);

/** The review, and its button once there is anything to review. */
export function Review(): ReactNode {
  const { id, data } = useSession();
  const { view } = useObservable(data);
  const place = useObservable(reviewed);
  const [comments] = useState(() => keptObservable(`comments:${id}`, z.array(commentSchema), []));
  const waiting = writtenOf(useObservable(comments)).length;
  useEffect(() => close, []);
  const worked =
    view.records.some(({ step, files }) => step || files.length > 0) || (view.plan && view.plan.status !== "ready");
  return (
    <>
      {(worked || view.earlierPlans || waiting > 0) && (
        <Button look="quiet" icon={DiffIcon} aria-haspopup="dialog" onClick={() => openPlace(id)}>
          {t.review.label}
          <CommentCount count={waiting} />
        </Button>
      )}
      {place && (
        <Dialog full title={t.review.label} onClose={close}>
          <Comments value={comments}>
            <DiffLines value={CommentedLines}>
              <OpenReview wanted={place} />
            </DiffLines>
          </Comments>
        </Dialog>
      )}
    </>
  );
}

function OpenReview({ wanted }: { wanted: Place }): ReactNode {
  const { view, items } = useObservable(useSession().data);
  const plans = useMemo(() => plansOf(view, items), [view, items]);
  const step = reviewedStep(plans, wanted.step);
  const siblings = plans.find(({ steps }) => step && steps.includes(step))?.steps ?? [];
  const plan = plans.find(({ revisions }) => revisions.some((one) => one.plan.revision === wanted.revision));
  const revision = plan?.revisions.find((one) => one.plan.revision === wanted.revision);
  // A step that has left the plan gives way to all the changes.
  const place = { ...wanted, step: step?.name };
  const current = plans.find(({ earlier }) => !earlier)?.steps ?? [];
  const key = `${plan?.number} ${place.step} ${place.path}`;
  const page = useRef<HTMLElement>(null);
  // biome-ignore lint/correctness/useExhaustiveDependencies: a new page takes the focus, unless it was chosen in the contents
  useEffect(() => {
    if (!document.activeElement?.closest(".review-contents")) page.current?.focus();
  }, [key]);
  return (
    <>
      {view.requests.length > 0 && (
        <p className="banner warning" role="status">
          <QuestionIcon /> {t.sidebar.waiting}
          <Button onClick={close}>{t.review.toConversation}</Button>
        </p>
      )}
      <div className="review">
        <Contents plans={plans} place={place} />
        <div className="review-main">
          <section key={key} ref={page} className="review-page" aria-label={t.review.label} tabIndex={0}>
            {plan && revision ? (
              <Revision view={view} plan={plan} shown={revision} onRestored={close} />
            ) : place.path ? (
              <FileChanges of={step} path={place.path} />
            ) : step ? (
              <StepChanges of={step} next={siblings[siblings.indexOf(step) + 1]} />
            ) : (
              <AllChanges view={view} steps={current} />
            )}
          </section>
          <NoticeBar />
          <CommentBar view={view} onSent={close} />
        </div>
      </div>
    </>
  );
}
