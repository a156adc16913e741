import type { ReactNode } from "react";
import type { Phase } from "../../../src/plan/phases.ts";
import { isFinished } from "../../../src/plan/plan.ts";
import { visibleLine } from "../../../src/text/display.ts";
import { t } from "../../i18n/index.ts";
import { useSession } from "../../state/session.ts";
import { Button } from "../../ui/button.tsx";
import { ChevronRightIcon, PlayIcon } from "../../ui/icons.ts";
import { focusByKey } from "./scrolling.ts";

interface PhaseHeadingProps {
  phase: Phase;
  running: boolean;
  folded: boolean;
  onToggle(): void;
}

export function PhaseHeading({ phase: { title, steps }, running, folded, onToggle }: PhaseHeadingProps): ReactNode {
  const session = useSession();
  const finished = steps.filter(isFinished).length;
  return (
    <li className="phase">
      <h3>
        <button
          type="button"
          aria-expanded={!folded}
          title={visibleLine(title)}
          onClick={onToggle}
          onKeyDown={focusByKey}
        >
          <ChevronRightIcon className="fold-mark" />
          <span className="one-line" dir="auto">
            {visibleLine(title)}
          </span>
        </button>
      </h3>
      <span className="plan-count">{t.plan.progress(finished, steps.length)}</span>
      {steps.some(({ status }) => status === "failed") && <span className="verdict failed">{t.stepStatus.failed}</span>}
      {finished < steps.length && !running && (
        <Button
          look="quiet"
          icon={PlayIcon}
          aria-label={t.step.runPhase}
          title={t.step.runPhase}
          action={() => session.start({ phase: title })}
        >
          <span>{t.step.runPhase}</span>
        </Button>
      )}
    </li>
  );
}
