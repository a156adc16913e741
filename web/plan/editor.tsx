import type { ReactNode } from "react";
import type { Edit, Plan, Step } from "../../src/plan/plan.ts";
import { visibleLine } from "../../src/text/display.ts";
import { t } from "../i18n/index.ts";
import { act } from "../state/notice.ts";
import { useSession } from "../state/session.ts";
import { Button } from "../ui/button.tsx";
import { Field, ListField } from "../ui/fields.tsx";
import { reveal } from "../ui/reveal.ts";
import { LimitFields } from "./limits.tsx";
import { OnceBox } from "./proof.tsx";

type Rewording = Omit<Extract<Edit, { type: "reword" }>, "type" | "id">;

/** Every keystroke becomes an unsaved edit, so that nothing typed here can be lost or left out. */
export function StepEditor({ step, earlier, onDone }: { step: Step; earlier: Step[]; onDone(): void }): ReactNode {
  const session = useSession();
  const reword = (fields: Rewording): void => void act(() => session.edit({ type: "reword", id: step.id, ...fields }));
  return (
    <Editor label={t.step.edit} onDone={onDone}>
      <Field
        autoFocus
        label={t.step.title}
        value={step.title}
        onEnter={onDone}
        onChange={(title) => title.trim() && reword({ title })}
      />
      <Field label={t.step.details} value={step.details ?? ""} onChange={(details) => reword({ details })} />
      <div className="field-pairs">
        <ListField
          label={t.step.files}
          placeholder={t.step.filesHint}
          value={step.files}
          onChange={(files) => reword({ files })}
        />
        <Field
          code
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

export function OverviewEditor({ plan, onDone }: { plan: Plan; onDone(): void }): ReactNode {
  const session = useSession();
  const describe = (parts: Omit<Extract<Edit, { type: "describe" }>, "type">): void =>
    void act(() => session.edit({ type: "describe", ...parts }));
  return (
    <Editor label={t.plan.editOverview} onDone={onDone}>
      <Field
        autoFocus
        label={t.plan.title}
        value={plan.title}
        onEnter={onDone}
        onChange={(title) => describe({ title })}
      />
      <Field label={t.plan.task} value={plan.task} onChange={(task) => describe({ task })} />
      <Field label={t.plan.notes} value={plan.notes} onChange={(notes) => describe({ notes })} />
      <LimitFields limits={plan.limits} onChange={(limits) => describe({ limits })} />
      <p className="hint">{t.limits.hint}</p>
    </Editor>
  );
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
