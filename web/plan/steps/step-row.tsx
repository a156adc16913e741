import type { DraggableSyntheticListeners } from "@dnd-kit/core";
import { useSortable } from "@dnd-kit/sortable";
import { CSS } from "@dnd-kit/utilities";
import { type KeyboardEvent, memo, type ReactNode, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { isFinished, type Step } from "../../../src/plan/plan.ts";
import type { StepRecord } from "../../../src/session/events.ts";
import type { StepUsage } from "../../../src/session/usage.ts";
import { visibleLine } from "../../../src/text/display.ts";
import { FileLink } from "../../host/file-link.tsx";
import { t } from "../../i18n/index.ts";
import { told } from "../../i18n/told.ts";
import { IconButton } from "../../ui/button.tsx";
import { Literal } from "../../ui/code.tsx";
import * as icons from "../../ui/icons.ts";
import { Markdown } from "../../ui/markdown.tsx";
import { UsedByStep } from "../../ui/usage.tsx";
import { type Caret, Editable, StepEditor } from "../editor.tsx";
import { FinishedOnceBox, StandingBadge } from "../proof.tsx";
import { StepResult } from "../step-result.tsx";
import type { StepAbilities } from "./abilities.ts";
import { focusByKey } from "./scrolling.ts";
import { CommentBox, Recovery, StepToolbar } from "./step-actions.tsx";
import type { ListActions } from "./use-list-actions.ts";

export interface StepRowProps extends StepAbilities {
  step: Step;
  number: number;
  record?: StepRecord;
  used?: StepUsage;
  /** Whether its details, files and check show without a click, until it is finished. */
  inFull: boolean;
  /** It is the one that was last moved or added. */
  placed: boolean;
  /** How the step differs from the saved plan, or else from the revision before. */
  mark?: "unsaved" | "added" | "changed";
  /** Whether the model is at work on it now, and whether on other steps too. */
  work?: "alone" | "beside";
  progress?: string;
  /** Its `after`, in words. */
  after?: string;
  /** Given while its editor is open: the step as typed, and the steps before it. */
  editor?: { step: Step; earlier: Step[]; caret: Caret };
  list: ListActions;
}

/** The drag library draws every row again when the order changes, so the frame is apart from what is in it. */
export const StepRow = memo(function StepRow(props: StepRowProps): ReactNode {
  const { step, movable, placed, work } = props;
  const sortable = useSortable({ id: step.id, disabled: { draggable: !movable, droppable: !movable } });
  return (
    <li
      ref={sortable.setNodeRef}
      className={`step ${step.status}${sortable.isDragging ? " dragging" : ""}${placed ? " placed" : ""}`}
      style={{ transform: CSS.Translate.toString(sortable.transform), transition: sortable.transition }}
      data-step={step.id}
      aria-current={work ? "step" : undefined}
    >
      <StepContent {...props} dragListeners={sortable.listeners} />
    </li>
  );
});

const StepContent = memo(function StepContent(
  props: StepRowProps & { dragListeners: DraggableSyntheticListeners },
): ReactNode {
  const { step, number, record, editor, editable, movable, work, list } = props;
  const pending = step.status === "pending";
  const [unfolded, setUnfolded] = useState(false);
  const [commenting, setCommenting] = useState(false);
  const title = useRef<HTMLButtonElement>(null);
  const open = unfolded && !pending;

  const closeForms = (): void => {
    flushSync(() => {
      setCommenting(false);
      if (editor) list.closeEditor();
    });
    title.current?.focus();
  };
  const shiftByKey = (event: KeyboardEvent): void => {
    if (!movable || (event.key !== "ArrowUp" && event.key !== "ArrowDown")) return;
    event.preventDefault();
    list.shift(step.id, event.key === "ArrowUp" ? -1 : 1);
  };

  return (
    <>
      {movable && (
        <IconButton
          {...props.dragListeners}
          className="grip"
          icon={icons.GripIcon}
          label={t.step.drag}
          onKeyDown={shiftByKey}
        />
      )}
      <StatusMark step={step} number={number} working={work !== undefined} />
      {editor ? (
        <StepEditor {...editor} onDone={closeForms} />
      ) : (
        <div className="step-head">
          <button
            ref={title}
            type="button"
            className="step-title"
            dir="auto"
            onKeyDown={(event) => (event.altKey ? shiftByKey(event) : focusByKey(event))}
            aria-expanded={pending ? undefined : open}
            onClick={() => (pending ? list.edit(step.id) : setUnfolded(!open))}
          >
            {visibleLine(step.title)}
          </button>
          {record?.changedTests && !record.testsAccepted && (
            <span className="verdict doubted">{t.proof.changedTests}</span>
          )}
          {step.optional && <span className="tag">{t.step.isOptional}</span>}
          {pending && !props.inFull && props.after && <span className="verdict waits">{props.after}</span>}
          <Badge {...props} />
          {!pending && <icons.ChevronRightIcon className="fold-mark" />}
          <StepToolbar {...props} onComment={() => setCommenting(true)} />
        </div>
      )}
      <div className="step-body">
        {!editor && (open || (props.inFull && !isFinished(step))) && (
          <Description
            step={step}
            after={props.after}
            onEdit={editable ? (caret) => list.edit(step.id, caret) : undefined}
          />
        )}
        {props.progress && <p className="step-progress">{props.progress}</p>}
        {step.status === "failed" && !open && <p className="step-progress">{record && told(record, "summary")}</p>}
        {open && <StepResult step={step.id} record={record} />}
        {open && props.used && <UsedByStep used={props.used} />}
        {!work && (open || step.status === "failed") && <Recovery {...props} editable={editable && !editor} />}
        {open && step.status === "completed" && step.check && !editable && <FinishedOnceBox step={step} />}
        {commenting && <CommentBox step={step.id} onClose={closeForms} />}
      </div>
    </>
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
    <span
      className={`status-mark${working ? " working" : ""}${number > 99 ? " long" : ""}`}
      role="img"
      aria-label={label}
      title={label}
    >
      {content}
    </span>
  );
}

function Badge({ step, record, mark, work }: StepRowProps): ReactNode {
  switch (step.status) {
    case "pending":
      return mark && <span className="tag">{t.step.marks[mark]}</span>;
    case "in_progress":
      if (mark === "unsaved") return <span className="tag">{t.step.marks.unsaved}</span>;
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
  onEdit,
}: {
  step: Step;
  after: string | undefined;
  onEdit?(caret: Caret): void;
}): ReactNode {
  const editable = (field: Caret["field"], text: string, shown: ReactNode): ReactNode => (
    <Editable text={text} onEdit={onEdit && ((offset) => onEdit({ field, offset }))}>
      {shown}
    </Editable>
  );
  return (
    <>
      {details && editable("details", details, <Markdown whole text={details} />)}
      {(files || check || after) && (
        <ul className="facts">
          {files && (
            <li title={t.step.files}>
              <icons.FileIcon role="img" aria-label={t.step.files} />{" "}
              {editable(
                "files",
                files.join("\n"),
                [...new Set(files)].map((path) => <FileLink key={path} path={path} />),
              )}
            </li>
          )}
          {check && (
            <li title={t.step.check}>
              <icons.VerifiedIcon role="img" aria-label={t.step.check} />{" "}
              {editable("check", check, <Literal>{check}</Literal>)}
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
