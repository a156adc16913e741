import { type MouseEvent, type ReactNode, useState } from "react";
import type { Edit, Plan, Step } from "../../src/plan/plan.ts";
import { visibleLine } from "../../src/text/display.ts";
import { t } from "../i18n/index.ts";
import type { Rewording } from "../state/draft.ts";
import { act } from "../state/notice.ts";
import { useSession } from "../state/session.ts";
import { Button } from "../ui/button.tsx";
import { Field, ListField } from "../ui/fields.tsx";
import { reveal } from "../ui/reveal.ts";
import { LimitFields } from "./limits.tsx";
import { OnceBox } from "./proof.tsx";

/** Where an editor opens: in its title, unless the text under it was clicked. */
export interface Caret {
  field?: "details" | "files" | "check" | "task" | "notes";
  offset?: number;
}

interface EditorProps {
  caret: Caret;
  onDone(): void;
}

interface EditableProps {
  /** What is shown, as its field has it, so that the caret can go to the place that was clicked. */
  text: string;
  onEdit?(offset: number | undefined): void;
  children: ReactNode;
}

/** Opens an editor on a click that selects nothing. By keyboard, the title above it opens the same editor. */
export function Editable({ text, onEdit, children }: EditableProps): ReactNode {
  const edit = ({ target }: MouseEvent): void => {
    const { isCollapsed, anchorNode, anchorOffset = 0 } = getSelection() ?? {};
    if (isCollapsed === false || (target instanceof Element && target.closest("a, button"))) return;
    const start = anchorNode?.nodeValue ? text.indexOf(anchorNode.nodeValue) : -1;
    onEdit?.(start >= 0 ? start + anchorOffset : undefined);
  };
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions lint/a11y/useKeyWithClickEvents: a short cut for the mouse
    <div className={onEdit && "editable"} onClick={edit}>
      {children}
    </div>
  );
}

/** Every keystroke becomes an unsaved edit, so that nothing typed here can be lost or left out. */
export function StepEditor({ step, earlier, caret, onDone }: EditorProps & { step: Step; earlier: Step[] }): ReactNode {
  const session = useSession();
  const reword = (fields: Omit<Rewording, "type" | "id">): void =>
    void act(() => session.edit({ type: "reword", id: step.id, ...fields }));
  // A step needs a title, so while the field is empty it has the one that it came with.
  const [firstTitle] = useState(step.title);
  return (
    <Editor label={t.step.edit} onDone={onDone}>
      <Field
        {...focusOn(undefined, caret)}
        className="title-field"
        label={t.step.title}
        placeholder={visibleLine(firstTitle)}
        value={step.title}
        onEnter={onDone}
        onChange={(title) => reword({ title: title.trim() ? title : firstTitle })}
      />
      <Field
        {...focusOn("details", caret)}
        className="text-field"
        label={t.step.details}
        placeholder={t.step.details}
        value={step.details ?? ""}
        onChange={(details) => reword({ details })}
      />
      <div className="field-pairs">
        <ListField
          {...focusOn("files", caret)}
          label={t.step.files}
          placeholder={t.step.filesHint}
          value={step.files}
          onChange={(files) => reword({ files })}
        />
        <Field
          code
          {...focusOn("check", caret)}
          label={t.step.check}
          placeholder={t.forExample("npm test")}
          value={step.check ?? ""}
          onEnter={onDone}
          onChange={(check) => reword({ check })}
        />
      </div>
      {(step.check || step.once) && <OnceBox once={step.once ?? false} onChange={(once) => reword({ once })} />}
      {earlier.length > 0 && <AfterField step={step} earlier={earlier} onChange={(after) => reword({ after })} />}
    </Editor>
  );
}

export function OverviewEditor({ plan, caret, onDone }: EditorProps & { plan: Plan }): ReactNode {
  const session = useSession();
  const describe = (parts: Omit<Extract<Edit, { type: "describe" }>, "type">): void =>
    void act(() => session.edit({ type: "describe", ...parts }));
  return (
    <Editor label={t.plan.editOverview} onDone={onDone}>
      <Field
        {...focusOn(undefined, caret)}
        className="title-field"
        placeholder={t.plan.title}
        label={t.plan.title}
        value={plan.title}
        onEnter={onDone}
        onChange={(title) => describe({ title })}
      />
      <Field
        {...focusOn("task", caret)}
        className="text-field labelled"
        label={t.plan.task}
        value={plan.task}
        onChange={(task) => describe({ task })}
      />
      <Field
        {...focusOn("notes", caret)}
        className="text-field labelled"
        label={t.plan.notes}
        value={plan.notes}
        onChange={(notes) => describe({ notes })}
      />
      <LimitFields limits={plan.limits} onChange={(limits) => describe({ limits })} />
      <p className="hint">{t.limits.hint}</p>
    </Editor>
  );
}

function focusOn(field: Caret["field"], caret: Caret): { autoFocus: boolean; caret?: number } {
  return { autoFocus: field === caret.field, caret: caret.offset };
}

function Editor({ label, onDone, children }: { label: string; onDone(): void; children: ReactNode }): ReactNode {
  return (
    <form
      ref={reveal}
      className="editor"
      aria-label={label}
      onSubmit={(event) => event.preventDefault()}
      onKeyDown={(event) => event.key === "Escape" && onDone()}
    >
      {children}
      <footer>
        <Button onClick={onDone}>{t.done}</Button>
      </footer>
    </form>
  );
}

/** An absent `after` means all earlier steps, and an empty one means none. */
function AfterField(props: { step: Step; earlier: Step[]; onChange(after: string[] | null): void }): ReactNode {
  const { step, earlier, onChange } = props;
  const { after } = step;
  const toggle = (id: string): void =>
    onChange(earlier.map((other) => other.id).filter((other) => (other === id) !== after?.includes(other)));
  return (
    <fieldset className="field after">
      <legend>{t.step.after}</legend>
      <div className="choices">
        <label>
          <input type="radio" name="after" checked={!after} onChange={() => onChange(null)} /> {t.after.all}
        </label>
        <label>
          <input type="radio" name="after" checked={!!after} onChange={() => onChange([])} /> {t.after.chosen}
        </label>
      </div>
      {after && (
        <div className="earlier-steps">
          {earlier.map(({ id, title }, index) => (
            <label key={id}>
              <input type="checkbox" checked={after.includes(id)} onChange={() => toggle(id)} /> {index + 1}.{" "}
              {visibleLine(title)}
            </label>
          ))}
        </div>
      )}
      {after?.length === 0 && <p className="hint">{t.after.noneHint}</p>}
    </fieldset>
  );
}
