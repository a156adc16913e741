import type { ReactNode } from "react";
import type { Phase } from "../../src/plan/phases.ts";
import { isFinished } from "../../src/plan/plan.ts";
import { visibleLine } from "../../src/text/display.ts";
import { t } from "../i18n/index.ts";
import { useSession } from "../state/session.ts";
import { Button } from "../ui/button.tsx";
import { PlayIcon } from "../ui/icons.ts";

export function PhaseHeading({ phase, running }: { phase: Phase; running: boolean }): ReactNode {
  const session = useSession();
  const { title, steps } = phase;
  const finished = steps.filter(isFinished).length;
  return (
    <li className="phase">
      <h3 dir="auto">{visibleLine(title)}</h3>
      <span className="hint">
        {finished}/{steps.length}
      </span>
      {finished < steps.length && !running && (
        <Button look="quiet" icon={PlayIcon} action={() => session.start({ phase: title })}>
          {t.step.runPhase}
        </Button>
      )}
    </li>
  );
}
