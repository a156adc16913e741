import { type ReactNode, useState } from "react";
import { type ListedStep, listEarlierPlans } from "../../src/session/earlier-plans.ts";
import type { SessionView } from "../../src/session/view.ts";
import { messageOf } from "../../src/text/errors.ts";
import { t } from "../i18n/index.ts";
import { useSession } from "../state/session.ts";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { SessionDiff } from "../ui/diff.tsx";
import { Fold } from "../ui/fold.tsx";
import { RedoIcon, UndoIcon } from "../ui/icons.ts";

/** Leads to the work of plans that were replaced or deleted, where there is any. */
export function EarlierPlans({ view }: { view: SessionView }): ReactNode {
  const [open, setOpen] = useState(false);
  const plans = listEarlierPlans(view);
  if (plans.length === 0) return null;
  return (
    <>
      <Button look="quiet" onClick={() => setOpen(true)}>
        {t.earlier.label}
      </Button>
      {open && (
        <Dialog wide title={t.earlier.label} onClose={() => setOpen(false)}>
          {plans.map(({ number, title, steps }) => (
            <section key={number} className="earlier-plan">
              <h3 dir="auto">{title || t.earlier.numbered(number)}</h3>
              {steps.map((step) => (
                <EarlierStep key={step.name} step={step} running={view.running} />
              ))}
            </section>
          ))}
        </Dialog>
      )}
    </>
  );
}

function EarlierStep({ step: { name, title, undone }, running }: { step: ListedStep; running: boolean }): ReactNode {
  const session = useSession();
  // The page's own notices would be hidden behind the dialog.
  const [refusal, setRefusal] = useState<string>();
  const reverse = (): Promise<void> =>
    session.send({ type: undone ? "redo" : "undo", step: name }).then(
      () => setRefusal(undefined),
      (error) => setRefusal(messageOf(error)),
    );
  const summary = (
    <>
      <span className="call-label">{name}</span> <span className="one-line">{title}</span>
      {undone && <span className="tag">{t.earlier.undone}</span>}
    </>
  );
  return (
    <Fold summary={summary}>
      {!undone && <SessionDiff step={name} />}
      {refusal && (
        <p className="as-typed" role="alert">
          {refusal}
        </p>
      )}
      <Button icon={undone ? RedoIcon : UndoIcon} off={running} action={reverse}>
        {undone ? t.step.redo : t.step.undo}
      </Button>
    </Fold>
  );
}
