import { useSortable } from "@dnd-kit/sortable";
import { CSS } from "@dnd-kit/utilities";
import { type KeyboardEvent, memo, type ReactNode, useRef, useState } from "react";
import type { Step } from "../../src/plan/plan.ts";
import type { StepRecord } from "../../src/session/events.ts";
import type { StepUsage } from "../../src/session/usage.ts";
import { visibleLine } from "../../src/text/display.ts";
import { t } from "../i18n/index.ts";
import { IconButton } from "../ui/button.tsx";
import { Literal } from "../ui/code.tsx";
import * as icons from "../ui/icons.ts";
import { Markdown } from "../ui/markdown.tsx";
import { UsedByStep } from "../ui/usage.tsx";
import { StepEditor } from "./editor.tsx";
import { Literals } from "./limits.tsx";
import { FinishedOnceBox, StandingBadge } from "./proof.tsx";
import { CommentBox, type ListActions, Recovery, type StepAbilities, StepToolbar } from "./step-actions.tsx";
import { StepResult } from "./step-result.tsx";

export interface StepRowProps extends StepAbilities {
  step: Step;
  number: number;
  record?: StepRecord;
  used?: StepUsage;
  /** It is completed and has lost its mark, and doing it again would be taken now. */
  canDoAgain: boolean;
  /** How the step differs from the saved plan, or else from the revision before. */
  mark?: "unsaved" | "added" | "changed";
  /** Whether the model is at work on it now, and whether on other steps too. */
  work?: "alone" | "beside";
  progress?: string;
  /** Its `after`, in words. */
  after?: string;
  /** The steps before it, given while its editor is open. */
  earlier?: Step[];
  list: ListActions;
}

export const StepRow = memo(function StepRow(props: StepRowProps): ReactNode {
  const { step, number, record, earlier, editable, movable, list } = props;
  const pending = step.status === "pending";
  const sortable = useSortable({ id: step.id, disabled: { draggable: !movable, droppable: !movable } });
  const [unfolded, setUnfolded] = useState(false);
  const [commenting, setCommenting] = useState(false);
  const title = useRef<HTMLButtonElement>(null);
  const open = pending ? earlier !== undefined : unfolded;

  const toggle = (): void => (pending ? list.setEditing(open ? undefined : step.id) : setUnfolded(!open));
  const closeForms = (): void => {
    setCommenting(false);
    if (earlier) list.setEditing(undefined);
    title.current?.focus();
  };
  const shiftByKey = (event: KeyboardEvent): void => {
    if (event.key !== "ArrowUp" && event.key !== "ArrowDown") return;
    event.preventDefault();
    list.shift(step.id, event.key === "ArrowUp" ? -1 : 1);
  };

  return (
    <li
      ref={sortable.setNodeRef}
      className={`step ${step.status}${sortable.isDragging ? " dragging" : ""}`}
      style={{ transform: CSS.Translate.toString(sortable.transform), transition: sortable.transition }}
      aria-current={props.work ? "step" : undefined}
    >
      {movable && (
        <IconButton
          {...sortable.listeners}
          className="grip"
          icon={icons.GripIcon}
          label={t.step.drag}
          onKeyDown={shiftByKey}
        />
      )}
      <StatusMark step={step} number={number} working={props.work !== undefined} />
      <div className="step-head">
        <button ref={title} type="button" className="step-title" dir="auto" aria-expanded={open} onClick={toggle}>
          {visibleLine(step.title)}
        </button>
        {record?.changedTests && !record.testsAccepted && (
          <span className="verdict doubted">{t.proof.changedTests}</span>
        )}
        {step.optional && <span className="tag">{t.step.isOptional}</span>}
        <Badge {...props} />
        {!pending && <icons.ChevronRightIcon className="fold-mark" />}
        <StepToolbar {...props} onComment={() => setCommenting(true)} />
      </div>
      <div className="step-body">
        {earlier && editable ? (
          <StepEditor step={step} earlier={earlier} onDone={closeForms} />
        ) : (
          (pending || open) && <Description step={step} after={props.after} />
        )}
        {props.progress && <p className="step-progress">{props.progress}</p>}
        {step.status === "failed" && !open && <p className="step-progress">{record?.summary}</p>}
        {!pending && open && <StepResult step={step.id} record={record} />}
        {open && props.used && <UsedByStep used={props.used} />}
        {!pending && !props.work && (open || step.status === "failed") && (
          <Recovery step={step} canDoAgain={props.canDoAgain} />
        )}
        {open && step.status === "completed" && step.check && !editable && <FinishedOnceBox step={step} />}
        {commenting && <CommentBox step={step.id} onClose={closeForms} />}
      </div>
    </li>
  );
});

function StatusMark({
  step: { status },
  number,
  working,
}: {
  step: Step;
  number: number;
  working: boolean;
}): ReactNode {
  const content = {
    pending: number,
    in_progress: working ? number : <icons.PauseIcon />,
    completed: <icons.CheckIcon />,
    failed: <icons.CloseIcon />,
    skipped: <icons.SkipIcon />,
  }[status];
  const label = `${t.step.numbered(number)}: ${t.stepStatus[status]}`;
  return (
    <span className={working ? "status-mark working" : "status-mark"} role="img" aria-label={label} title={label}>
      {content}
    </span>
  );
}

function Badge({ step, record, mark, work }: StepRowProps): ReactNode {
  switch (step.status) {
    case "pending":
      return mark && <span className="tag">{t.step.marks[mark]}</span>;
    case "in_progress":
      return work === "beside" && <span className="tag">{t.step.parallel}</span>;
    case "completed":
      return <StandingBadge step={step} record={record} />;
    case "failed":
    case "skipped":
      return <span className={`verdict ${step.status}`}>{t.stepStatus[step.status]}</span>;
  }
}

function Description({
  step: { details, files, check, once },
  after,
}: {
  step: Step;
  after: string | undefined;
}): ReactNode {
  return (
    <>
      {details && <Markdown whole text={details} />}
      {(files || check || after) && (
        <ul className="facts">
          {files && (
            <li title={t.step.files}>
              <icons.FileIcon role="img" aria-label={t.step.files} /> <Literals items={files} />
            </li>
          )}
          {check && (
            <li title={t.step.check}>
              <icons.VerifiedIcon role="img" aria-label={t.step.check} /> <Literal>{check}</Literal>
            </li>
          )}
          {check && once && (
            <li title={t.proof.onceHint}>
              <icons.FlagIcon /> {t.step.once}
            </li>
          )}
          {after && (
            <li>
              <icons.ParallelIcon /> {after}
            </li>
          )}
        </ul>
      )}
    </>
  );
}
