import type { ReactNode } from "react";
import type { Edit, StepFields } from "../../src/plan/plan.ts";
import { useStepName } from "../conversation/step-names.tsx";
import { t } from "../i18n/index.ts";
import { type Draft, draftStepId } from "../state/draft.ts";
import { useSession } from "../state/session.ts";
import { Button } from "../ui/button.tsx";
import { WarningIcon } from "../ui/icons.ts";

/** Unsaved edits that no longer fit the plan. They are kept until the user drops them. */
export function StrandedEdits({ draft }: { draft: Draft }): ReactNode {
  if (draft.stranded.length === 0) return null;
  return (
    <div className="notice warning stranded" role="alert">
      <WarningIcon />
      <div className="notice-text">
        <p>{t.draft.stranded(draft.stranded.length)}</p>
        {draft.stranded.map((edit) => (
          <StrandedEdit key={JSON.stringify(edit)} edit={edit} draft={draft} />
        ))}
      </div>
    </div>
  );
}

function StrandedEdit({ edit, draft }: { edit: Edit; draft: Draft }): ReactNode {
  const session = useSession();
  const title = useStepName("id" in edit ? edit.id : undefined)?.title ?? "";
  const written = writtenIn(edit, title);
  const replace = (...edits: Edit[]): void =>
    session.unsaved.set([...draft.edits, ...edits, ...draft.stranded.filter((other) => other !== edit)]);
  const text = written
    ? [written.title, written.details, written.files?.join(", "), written.check].filter(Boolean).join("\n")
    : `${edit.type === "delete" ? t.step.delete : t.draft.move}: ${title}`;
  return (
    <div className="stranded-edit">
      <p className="as-typed">{text}</p>
      {written && (
        <Button action={() => replace({ type: "add", step: { ...written, id: draftStepId() } })}>{t.draft.keep}</Button>
      )}
      <Button action={() => replace()}>{t.draft.drop}</Button>
    </div>
  );
}

/** What the user typed, as a step of its own. */
function writtenIn(edit: Edit, title: string): StepFields | undefined {
  if (edit.type === "add") return { ...edit.step, after: undefined };
  if (edit.type !== "reword") return undefined;
  const { details, files, check } = edit;
  return {
    title: edit.title ?? (title || edit.id),
    details: details ?? undefined,
    files: files ?? undefined,
    check: check ?? undefined,
  };
}
