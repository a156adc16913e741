import type { ReactNode } from "react";
import { reword } from "../../src/plan/edits.ts";
import type { Edit, Step, StepFields } from "../../src/plan/plan.ts";
import type { SessionView } from "../../src/session/view.ts";
import { visibleText } from "../../src/text/display.ts";
import { t } from "../i18n/index.ts";
import { type Draft, draftStepId, lastKnownStep } from "../state/draft.ts";
import { useSession } from "../state/session.ts";
import { Button } from "../ui/button.tsx";
import { PauseIcon, WarningIcon } from "../ui/icons.ts";

/** Unsaved edits that no longer fit the plan. They are kept until the user drops them. */
export function StrandedEdits({ draft, view }: { draft: Draft; view: SessionView }): ReactNode {
  if (draft.stranded.length === 0) return null;
  const steps = draft.stranded.map((edit) => ("id" in edit ? lastKnownStep(view, edit.id) : undefined));
  const isRunning = (step: Step | undefined): boolean =>
    step?.status === "in_progress" && view.plan?.steps.includes(step) === true;
  return (
    <div className="notice warning stranded" role="alert">
      <WarningIcon />
      <div className="notice-text">
        <p>{steps.length === 1 && isRunning(steps[0]) ? t.draft.started : t.draft.stranded(steps.length)}</p>
        {draft.stranded.map((edit, index) => (
          <StrandedEdit
            key={nameOf(edit)}
            edit={edit}
            step={steps[index]}
            running={isRunning(steps[index])}
            draft={draft}
          />
        ))}
      </div>
    </div>
  );
}

function StrandedEdit(props: { edit: Edit; step: Step | undefined; running: boolean; draft: Draft }): ReactNode {
  const { edit, step, running, draft } = props;
  const session = useSession();
  const written = writtenIn(edit, step);
  const replace = (...edits: Edit[]): void =>
    session.history.change([...draft.edits, ...edits, ...draft.stranded.filter((other) => other !== edit)]);
  const text = written
    ? [written.title, written.details, written.files?.join(", "), written.check].filter(Boolean).join("\n")
    : `${edit.type === "delete" ? t.step.delete : t.draft.move}: ${step?.title ?? ""}`;
  return (
    <div className="stranded-edit">
      {/* The user may still be typing it, and should not hear the alert at each key. */}
      <p className="as-typed" aria-live="off" tabIndex={0}>
        {visibleText(text)}
      </p>
      {running && (
        <Button icon={PauseIcon} action={() => session.send({ type: "pause" })}>
          {t.draft.pause}
        </Button>
      )}
      {written && (
        <Button action={() => replace({ type: "add", step: { ...written, id: draftStepId() } })}>{t.draft.keep}</Button>
      )}
      <Button action={() => replace()}>{t.draft.drop}</Button>
    </div>
  );
}

function nameOf(edit: Edit): string {
  return `${edit.type} ${edit.type === "add" ? edit.step.id : "id" in edit ? edit.id : ""}`;
}

/** The step as the user saw it in the editor, to be added at the end of the plan. */
function writtenIn(edit: Edit, step: Step | undefined): StepFields | undefined {
  if (edit.type === "add") return { ...edit.step, after: undefined };
  if (edit.type !== "reword") return undefined;
  const { title, details, files, check, once, optional } = reword(
    step ?? { id: edit.id, title: edit.id, status: "pending" },
    edit,
  );
  return { title, details, files, check, once, optional };
}
