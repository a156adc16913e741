import type { ReactNode } from "react";
import type { SessionView } from "../../src/session/view.ts";
import { formatPercent, t } from "../i18n/index.ts";
import { told } from "../i18n/told.ts";
import { useSession } from "../state/session.ts";
import type { SessionData } from "../state/session-data.ts";
import { Button } from "../ui/button.tsx";
import { PlayIcon, SpinnerIcon } from "../ui/icons.ts";
import { ParallelStepTag } from "./step-names.tsx";

/** The end of the conversation: where the work stands and what comes next, or a way to go on after a stop. */
export function Activity({ data }: { data: SessionData }): ReactNode {
  const { view, status, items } = data;
  if (view.requests.length > 0 && !status && !view.verifying) return null;
  if (!view.running) return <ResumeRun view={view} />;
  if (view.verifying || status?.checks) {
    const { checks } = status ?? {};
    const text = view.verifying ? t.proof.verifying : t.proof.checkingAgain;
    return <Working text={checks ? `${text} ${t.plan.progress(checks.done, checks.all)}` : text} />;
  }
  if (status) {
    return (
      <Working text={told(status, "text")}>
        {status.fraction !== undefined && (
          <div className="meter">
            <progress value={status.fraction} aria-label={told(status, "text")} />
            {formatPercent(status.fraction)}
          </div>
        )}
      </Working>
    );
  }
  if (view.lookAhead.length === 0) return items.at(-1)?.kind === "reply" ? null : <Working text={t.activity.working} />;
  return view.lookAhead.map(({ step, progress, next_moves }) => (
    <Working key={step ?? ""} step={step} text={progress}>
      <NextMoves moves={next_moves} />
    </Working>
  ));
}

export function NextMoves({ moves = [] }: { moves: string[] | undefined }): ReactNode {
  if (moves.length === 0) return null;
  return (
    <div className="next-moves">
      <span>{t.activity.next}</span>
      <ol>
        {[...new Set(moves)].map((move) => (
          <li key={move}>{move}</li>
        ))}
      </ol>
    </div>
  );
}

function Working({ text, step, children }: { text: string; step?: string; children?: ReactNode }): ReactNode {
  return (
    <div className="line activity">
      <SpinnerIcon className="spin" />
      <div>
        <p>
          <ParallelStepTag step={step} /> {text}
        </p>
        {children}
      </div>
    </div>
  );
}

/** Offers to resume a stopped run. Not shown for an unfinished plan, which has its own button. */
function ResumeRun({ view: { outcome, plan, mode } }: { view: SessionView }): ReactNode {
  const session = useSession();
  const stopped = outcome === "paused" || outcome === "interrupted" || outcome === "failed";
  if (!stopped || (mode === "agent" && plan && plan.status !== "completed")) return null;
  return (
    <div className="go-on">
      <Button icon={PlayIcon} action={() => session.send({ type: "resume" })}>
        {outcome === "failed" ? t.activity.tryAgain : t.activity.goOn}
      </Button>
    </div>
  );
}
