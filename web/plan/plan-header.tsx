import { type ReactNode, useState } from "react";
import { flushSync } from "react-dom";
import { isFinished, type Plan } from "../../src/plan/plan.ts";
import { visibleLine } from "../../src/text/display.ts";
import { t } from "../i18n/index.ts";
import { openPlace } from "../review/open.ts";
import { type Draft, isDirty } from "../state/draft.ts";
import { planInPane } from "../state/layout.ts";
import { useSession } from "../state/session.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { ConfirmDelete } from "../ui/dialog.tsx";
import * as icons from "../ui/icons.ts";
import { Menu, MenuItem, MenuSeparator } from "../ui/menu.tsx";
import { exportPlan, importPlan } from "./transfer.ts";

/** With more steps than this, the progress bar is one piece rather than a segment for each step. */
const MAX_SEGMENTS = 40;

interface PlanHeaderProps {
  draft: Draft;
  inPane: boolean;
  running: boolean;
  open: boolean;
  onToggle(): void;
  onEdit(): void;
}

export function PlanHeader({ draft, inPane, running, open, onToggle, onEdit }: PlanHeaderProps): ReactNode {
  const session = useSession();
  const { plan } = draft;
  /** The revision whose deletion the user is asked to confirm. */
  const [deleting, setDeleting] = useState<number>();
  const askToDelete = (): void => setDeleting(plan.revision);
  const deletePlan = async (revision: number): Promise<void> => {
    await session.send({ type: "delete_plan", revision });
    session.unsaved.set([]);
  };
  return (
    <header className="plan-header">
      {!inPane && (
        <h2>
          <button type="button" aria-expanded={open} onClick={onToggle}>
            <icons.ChevronRightIcon className="fold-mark" />
            <span className="one-line" dir="auto" title={plan.title}>
              {visibleLine(plan.title) || t.plan.label}
            </span>
          </button>
        </h2>
      )}
      <Progress plan={plan} />
      <div className="plan-tools">
        <IconButton className="short-cut" icon={icons.EditIcon} label={t.plan.editOverview} onClick={onEdit} />
        <IconButton
          className="short-cut"
          icon={icons.TrashIcon}
          label={t.plan.delete}
          off={running}
          onClick={askToDelete}
        />
        <Menu trigger={<IconButton icon={icons.EllipsisIcon} label={t.plan.more} />}>
          <MenuItem icon={icons.EditIcon} label={t.plan.editOverview} action={onEdit} />
          <MenuItem
            icon={icons.DiffIcon}
            label={t.diff.all}
            off={plan.status === "ready"}
            action={() => openPlace(session.id)}
          />
          <MenuSeparator />
          <MenuItem
            icon={icons.DownloadIcon}
            label={t.plan.export}
            hint={isDirty(draft) ? t.draft.savedFirst : undefined}
            action={() => exportPlan(session)}
          />
          <MenuItem
            icon={icons.UploadIcon}
            label={t.plan.import}
            hint={t.plan.importHint}
            action={() => importPlan(session.api)}
          />
          <MenuSeparator />
          <MenuItem danger icon={icons.TrashIcon} label={t.plan.delete} off={running} action={askToDelete} />
        </Menu>
        <PaneToggle inPane={inPane} />
      </div>
      {deleting !== undefined && (
        <ConfirmDelete
          title={t.plan.deleteTitle}
          action={() => deletePlan(deleting)}
          onClose={() => setDeleting(undefined)}
        >
          {t.plan.deleteText}
        </ConfirmDelete>
      )}
    </header>
  );
}

function PaneToggle({ inPane }: { inPane: boolean }): ReactNode {
  const toggle = (): void => {
    // The plan is drawn anew in its other place, and the focus goes with it.
    flushSync(() => planInPane.set(!inPane));
    document.querySelector<HTMLElement>(".pane-toggle")?.focus();
  };
  const { label, hint } = inPane ? t.plan.closePane : t.plan.openPane;
  return (
    <Button
      look="quiet"
      className="pane-toggle"
      icon={inPane ? icons.ClosePaneIcon : icons.OpenPaneIcon}
      title={hint}
      aria-label={hint}
      onClick={toggle}
    >
      <span>{label}</span>
    </Button>
  );
}

function Progress({ plan: { steps, status } }: { plan: Plan }): ReactNode {
  const finished = steps.filter(isFinished).length;
  return (
    <div className="plan-progress" role="status">
      {steps.length > MAX_SEGMENTS ? (
        <progress value={finished} max={steps.length} aria-hidden />
      ) : (
        <span className="segments">
          {steps.map((step) => (
            <span key={step.id} className={step.status} />
          ))}
        </span>
      )}
      <span className="plan-count">{t.plan.progress(finished, steps.length)}</span>
      <span className={`pill ${status}`}>{t.planStatus[status]}</span>
    </div>
  );
}
