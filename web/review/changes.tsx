import { type ReactNode, useMemo } from "react";
import type { StepRecord } from "../../src/session/events.ts";
import type { SessionView } from "../../src/session/view.ts";
import { visibleLine } from "../../src/text/display.ts";
import { reversalsOf } from "../conversation/reversals.ts";
import { t } from "../i18n/index.ts";
import { told } from "../i18n/told.ts";
import { ChangedTests, StandingBadge, Tally } from "../plan/proof.tsx";
import { Evidence } from "../plan/step-result.tsx";
import { useObservable } from "../state/observable.ts";
import { useSession } from "../state/session.ts";
import { Button } from "../ui/button.tsx";
import { Fold } from "../ui/fold.tsx";
import { ChevronRightIcon, DiffIcon } from "../ui/icons.ts";
import { Files, OneFile } from "./files.tsx";
import type { ReviewedStep } from "./history.ts";
import { openPlace } from "./open.ts";
import { Reverse } from "./reverse.tsx";

/** All the session's work: changed tests, then how each step stands, then the files. */
export function AllChanges({ view, steps }: { view: SessionView; steps: ReviewedStep[] }): ReactNode {
  const { records } = view;
  const { items } = useObservable(useSession().data);
  const undoable = useMemo(() => reversalsOf(items).undo, [items]);
  const tasks = records.filter(({ step, files }) => !step && files.length > 0);
  return (
    <>
      <header>
        <h3>{t.diff.all}</h3>
        <Tally view={view} />
      </header>
      {records.map((record, index) => {
        const owner = steps.find(({ step }) => step.id === record.step);
        return (
          record.testsDiff && (
            <section key={record.step ?? index}>
              <h4 dir="auto">{owner ? <StepTitle {...owner} /> : t.proof.task}</h4>
              <ChangedTests record={record} />
            </section>
          )
        );
      })}
      {steps.length + tasks.length > 0 && (
        <Fold className="proofs" summary={<h4>{t.review.proof}</h4>} startOpen={steps.length + tasks.length <= 4}>
          {steps.map((one) => (
            <Fold key={one.name} summary={<StepLabel {...one} />}>
              {one.record && <Evidence record={one.record} open />}
              <ReverseStep {...one} />
            </Fold>
          ))}
          {tasks.map((record, index) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: only the last one can leave the list
            <Fold key={index} summary={<span className="one-line">{titleOf(record)}</span>}>
              <Evidence record={record} open />
              {record === tasks.at(-1) && undoable && <Reverse type="undo" />}
            </Fold>
          ))}
        </Fold>
      )}
      <Files without={records} />
    </>
  );
}

export function StepChanges({ of, next }: { of: ReviewedStep; next?: ReviewedStep }): ReactNode {
  const { id } = useSession();
  const { name, work, earlier } = of;
  const record = work === "undone" ? undefined : of.record;
  const tests = useMemo((): StepRecord[] => (record && !earlier ? [record] : []), [record, earlier]);
  return (
    <>
      <header>
        <h3 dir="auto">
          <StepTitle {...of} />
        </h3>
        <Verdict {...of} />
        <ReverseStep {...of} />
      </header>
      {tests[0] && <ChangedTests record={tests[0]} />}
      {record && (
        <section>
          {earlier && <p className="hint">{t.review.asItEnded}</p>}
          <Evidence record={record} open />
        </section>
      )}
      {work === "undone" ? <p className="hint">{t.review.undone}</p> : <Files step={name} without={tests} />}
      {next && (
        <Button className="review-next" onClick={() => openPlace(id, { step: next.name })}>
          {t.review.next(next.number)} <ChevronRightIcon />
        </Button>
      )}
    </>
  );
}

/** One file of a step's work, or of all the work, with a way to the rest. */
export function FileChanges({ of, path }: { of?: ReviewedStep; path: string }): ReactNode {
  const { id } = useSession();
  return (
    <>
      <header>
        <h3 dir="auto">{of ? <StepTitle {...of} /> : t.diff.all}</h3>
        <Button icon={DiffIcon} onClick={() => openPlace(id, { step: of?.name })}>
          {t.review.allFiles}
        </Button>
      </header>
      <OneFile step={of?.name} path={path} />
    </>
  );
}

function StepTitle({ number, step }: ReviewedStep): ReactNode {
  return (
    <>
      <span className="hint">{t.step.numbered(number)}</span> {visibleLine(step.title)}
    </>
  );
}

export function StepLabel(props: ReviewedStep): ReactNode {
  return (
    <>
      <span className="review-number">{props.number}</span>
      <span className="one-line" dir="auto" title={props.step.title}>
        {visibleLine(props.step.title)}
      </span>
      <Verdict {...props} />
    </>
  );
}

function Verdict({ step, record, work, earlier }: ReviewedStep): ReactNode {
  if (work === "undone") return <span className="verdict">{t.earlier.undone}</span>;
  if (earlier) return null;
  if (record?.changedTests?.length && !record.testsAccepted)
    return <span className="verdict doubted">{t.proof.changedTests}</span>;
  if (step.status === "completed") return <StandingBadge step={step} record={record} />;
  return <span className={`verdict ${step.status}`}>{t.stepStatus[step.status]}</span>;
}

/** Undo and Redo are one button, which keeps the focus. */
function ReverseStep({ name, work }: ReviewedStep): ReactNode {
  return work && <Reverse type={work === "undone" ? "redo" : "undo"} step={name} />;
}

function titleOf(task: StepRecord): string {
  return visibleLine(told(task, "summary")) || t.proof.task;
}
