import { type ReactNode, useState } from "react";
import type { Plan } from "../../src/plan/plan.ts";
import type { SessionView } from "../../src/session/view.ts";
import { visibleText } from "../../src/text/display.ts";
import { t } from "../i18n/index.ts";
import { openPlace } from "../review/open.ts";
import { type Draft, isDirty } from "../state/draft.ts";
import { planInPane } from "../state/layout.ts";
import { useObservable } from "../state/observable.ts";
import { navigate } from "../state/route.ts";
import { useSession } from "../state/session.ts";
import { Button } from "../ui/button.tsx";
import { Literal } from "../ui/code.tsx";
import { Dialog } from "../ui/dialog.tsx";
import * as icons from "../ui/icons.ts";
import { Menu, MenuChoices, MenuItem, MenuNote, MenuSeparator } from "../ui/menu.tsx";
import { ChangeList } from "./change-list.tsx";
import { LimitList } from "./limits.tsx";
import { Tally } from "./proof.tsx";
import { TakeBack } from "./take-back.tsx";

const PARALLEL = [1, 2, 4, 8].map((value) => ({ value, label: `${value}` }));

/** The Implement menu names this many checks. */
const CHECKS_NAMED = 12;

export function PlanFooter({ saved, draft, view }: { saved: Plan; draft: Draft; view: SessionView }): ReactNode {
  return (
    <footer className="plan-footer">
      {isDirty(draft) ? <SaveBar /> : <History view={view} />}
      {!isDirty(draft) && <TakeBack />}
      <Tally view={view} />
      {saved.status === "ready" && <Implement saved={saved} draft={draft} />}
      {saved.status === "in_progress" && <Pause />}
      {saved.status === "stopped" && <Resume plan={draft.plan} />}
    </footer>
  );
}

function SaveBar(): ReactNode {
  const session = useSession();
  return (
    <div className="save-bar">
      <span className="one-line">
        {session.history.last()?.edit?.type === "delete" ? t.step.deleted : t.draft.unsaved}
      </span>
      <TakeBack />
      <Button look="quiet" action={() => session.history.change([])}>
        {t.draft.discard}
      </Button>
      <Button action={() => session.save()}>{t.save}</Button>
    </div>
  );
}

function History({ view: { revisions, running } }: { view: SessionView }): ReactNode {
  const session = useSession();
  const [open, setOpen] = useState(false);
  const latest = revisions.at(-1)?.revision ?? 1;
  const read = (revision: number): void => {
    setOpen(false);
    openPlace(session.id, { revision });
  };
  const restore = async (to: number): Promise<void> => {
    // The dialog closes first, since it would cover the reason for a refusal.
    setOpen(false);
    await session.send({ type: "restore", to, revision: latest });
  };
  return (
    <>
      <Button look="quiet" icon={icons.HistoryIcon} aria-haspopup="dialog" onClick={() => setOpen(true)}>
        {t.plan.revision(latest)}
      </Button>
      {open && (
        <Dialog wide title={t.plan.history} onClose={() => setOpen(false)}>
          {revisions.toReversed().map(({ revision, by, reason, changes, unattended, restored }) => (
            <section key={revision} className="revision">
              <h3>
                {t.plan.revision(revision)} <span className="hint">{t.plan.by[by]}</span>
              </h3>
              {restored && <p>{t.events.restored(restored)}</p>}
              {reason && <p>{visibleText(reason)}</p>}
              {unattended && <p className="hint">{t.events.unattended}</p>}
              {revision === revisions[0]?.revision ? (
                <p className="hint">{t.events.published}</p>
              ) : (
                <ChangeList changes={changes} />
              )}
              <div className="step-buttons">
                <Button icon={icons.FileIcon} onClick={() => read(revision)}>
                  {t.review.openRevision(revision)}
                </Button>
                {revision !== latest && !running && (
                  <Button icon={icons.HistoryIcon} action={() => restore(revision)}>
                    {t.plan.restore(revision)}
                  </Button>
                )}
              </div>
            </section>
          ))}
        </Dialog>
      )}
    </>
  );
}

/** Starts the revision that was shown when the menu opened. If a newer one has arrived since, the start is refused. */
function Implement({ saved, draft }: { saved: Plan; draft: Draft }): ReactNode {
  const session = useSession();
  const [seen, setSeen] = useState(saved);
  const { outside = [] } = draft.plan.limits;
  const trigger = (
    <Button look="primary" icon={icons.PlayIcon}>
      {t.implement.label}
      <icons.ChevronDownIcon />
    </Button>
  );
  const inNewSession = async (): Promise<void> =>
    navigate({ page: "session", id: await session.startInNewSession(seen) });
  return (
    <Menu trigger={trigger} side="top" onOpen={() => setSeen(saved)}>
      <Checks plan={draft.plan} />
      <MenuItem icon={icons.PlayIcon} {...t.implement.here} action={() => session.start({ seen })} />
      <MenuItem icon={icons.NewSessionIcon} {...t.implement.elsewhere} action={inNewSession} />
      {canRunInParallel(draft.plan) && <MenuSeparator />}
      {canRunInParallel(draft.plan) && <Parallel />}
      {(isDirty(draft) || outside.length > 0) && <MenuSeparator />}
      {isDirty(draft) && <MenuNote>{t.draft.savedFirst}</MenuNote>}
      {outside.length > 0 && (
        <MenuNote>
          <LimitList limits={{ outside }} />
        </MenuNote>
      )}
    </Menu>
  );
}

/** Starting a plan approves its checks, which the list leaves out. */
function Checks({ plan }: { plan: Plan }): ReactNode {
  const checks = [...new Set(plan.steps.flatMap(({ check }) => check ?? []))];
  if (useObservable(planInPane) || checks.length === 0) return null;
  return (
    <>
      <MenuNote>
        {t.implement.checks}
        {checks.slice(0, CHECKS_NAMED).map((check) => (
          <div key={check} className="check-to-run">
            <Literal>{check}</Literal>
          </div>
        ))}
        {checks.length > CHECKS_NAMED && t.implement.moreChecks(checks.length - CHECKS_NAMED)}
      </MenuNote>
      <MenuSeparator />
    </>
  );
}

function Parallel(): ReactNode {
  const { parallel } = useSession();
  return (
    <MenuChoices
      setting
      label={t.implement.parallel}
      value={useObservable(parallel)}
      options={PARALLEL}
      onChange={parallel.set}
    />
  );
}

function Pause(): ReactNode {
  const session = useSession();
  const [asked, setAsked] = useState(false);
  const pause = async (): Promise<void> => {
    await session.send({ type: "pause" });
    setAsked(true);
  };
  return (
    <Button icon={icons.PauseIcon} off={asked} action={pause}>
      {asked ? t.plan.pausing : t.plan.pause}
    </Button>
  );
}

function Resume({ plan }: { plan: Plan }): ReactNode {
  const session = useSession();
  const parallel = useObservable(session.parallel);
  return (
    <div className="resume">
      {canRunInParallel(plan) && (
        <Menu
          trigger={
            <Button look="quiet" icon={icons.ParallelIcon}>
              {t.implement.atOnce(parallel)}
            </Button>
          }
          side="top"
        >
          <Parallel />
        </Menu>
      )}
      <Button look="primary" icon={icons.PlayIcon} action={() => session.start()}>
        {t.plan.resume}
      </Button>
    </div>
  );
}

function canRunInParallel({ steps }: Plan): boolean {
  return steps.slice(1).some((step) => step.after !== undefined);
}
