import type { ReactNode } from "react";
import type { Step } from "../../src/plan/plan.ts";
import { canVerify, countMarks, sharedReasons, standingOf } from "../../src/present/proof.ts";
import { onceCommand } from "../../src/present/slash-commands.ts";
import { ranges } from "../../src/present/step-numbers.ts";
import type { StepRecord } from "../../src/session/events.ts";
import { testsToAccept } from "../../src/session/marks.ts";
import type { SessionView } from "../../src/session/view.ts";
import { visibleLine } from "../../src/text/display.ts";
import { t } from "../i18n/index.ts";
import { told } from "../i18n/told.ts";
import { useAct } from "../state/hooks.ts";
import { useObservable } from "../state/observable.ts";
import { useSession } from "../state/session.ts";
import { Button } from "../ui/button.tsx";
import { Diff } from "../ui/diff.tsx";
import * as icons from "../ui/icons.ts";

// How far finished work can be trusted: its badge, its reasons, its changed tests, and the plan's tally.

export function StandingBadge({ step, record }: { step: Step; record: StepRecord | undefined }): ReactNode {
  const standing = standingOf(step);
  if (standing === "not verified")
    return <span className={record?.check ? "verdict doubted" : "verdict"}>{t.step.unverified}</span>;
  return (
    <span className="verdict passed" title={standing === "proved" ? t.proof.whyProved : undefined}>
      {standing === "proved" ? <icons.ProvedIcon /> : <icons.VerifiedIcon />}{" "}
      {standing === "proved" ? t.proof.proved : t.step.verified}
    </span>
  );
}

/** Why completed work stands as it does. */
export function Standing({ record }: { record: StepRecord }): ReactNode {
  if (record.outcome !== "completed") return null;
  const { flaky } = record;
  const notRechecked = told(record, "notRechecked");
  const lines = [standingInWords(record), flaky && t.proof.flaky, notRechecked && t.proof.notRechecked(notRechecked)];
  return lines.map(
    (line) =>
      line && (
        <p key={line} className="hint standing">
          {visibleLine(line)}
        </p>
      ),
  );
}

function standingInWords(record: StepRecord): string | undefined {
  const { verified, unverified, proved, whyNoProof } = record;
  if (!verified) return unverified && t.step.whyUnverified(told(record, "unverified"));
  if (proved !== undefined) return proved ? t.proof.whyProved : t.proof.notProved;
  return whyNoProof && t.proof.noProof(told(record, "whyNoProof"));
}

/** The diff of changed tests, with Accept for as long as this is the diff that would be accepted. */
export function ChangedTests({ record }: { record: StepRecord }): ReactNode {
  return record.testsDiff ? <TestsToReview step={record.step} diff={record.testsDiff} /> : null;
}

function TestsToReview({ step, diff }: { step: string | undefined; diff: string }): ReactNode {
  const session = useSession();
  const { records } = useObservable(session.data).view;
  const waiting = testsToAccept(records);
  const isThis = (record: StepRecord): boolean => record.step === step && record.testsDiff === diff;
  const accepted = records.some((record) => isThis(record) && record.testsAccepted);
  // For work with no plan the command has no step to name, and accepts all that wait.
  const label = step || waiting.length === 1 ? t.proof.accept : t.proof.acceptAll;
  return (
    <div className={waiting.some(isThis) ? "changed-tests waiting" : "changed-tests"}>
      <p>{waiting.some(isThis) ? t.proof.review : accepted ? t.proof.accepted : t.proof.changedTests}</p>
      <Diff patch={diff} />
      {waiting.some(isThis) && (
        <Button icon={icons.CheckIcon} action={() => session.send({ type: "accept_tests", step })}>
          {label}
        </Button>
      )}
    </div>
  );
}

export function OnceBox({ once, onChange }: { once: boolean; onChange(once: boolean): void }): ReactNode {
  return (
    <label className="once" title={t.proof.onceHint}>
      <input type="checkbox" checked={once} onChange={({ target }) => onChange(target.checked)} /> {t.step.once}
    </label>
  );
}

/** A finished step has no editor, so this is saved at once. */
export function FinishedOnceBox({ step }: { step: Step }): ReactNode {
  const session = useSession();
  const [, run] = useAct();
  const toggle = (): void => {
    const { plan } = session.data.get().view;
    if (plan) void run(() => session.send(onceCommand(plan, step)));
  };
  return <OnceBox once={step.once ?? false} onChange={toggle} />;
}

export function Tally({ view }: { view: SessionView }): ReactNode {
  const session = useSession();
  const steps = view.plan?.steps ?? [];
  if (!steps.some(({ status }) => status === "completed")) return null;
  const { verified, proved } = countMarks(steps);
  return (
    <div className="proof-tally">
      <span className="hint">
        <span>{t.plan.verified(verified, steps.length)}</span>
        {verified > 0 && ` · ${t.proof.count(proved)}`}
      </span>
      {(canVerify(view) || view.verifying) && (
        <Button
          look="quiet"
          icon={icons.VerifiedIcon}
          title={t.proof.verifyHint}
          off={view.verifying}
          action={() => session.send({ type: "verify" })}
        >
          {view.verifying ? t.proof.verifying : t.proof.verify}
        </Button>
      )}
    </div>
  );
}

/** One line for each reason, however many steps share it. */
export function NotRechecked({ view: { plan, records } }: { view: SessionView }): ReactNode {
  const places = new Map(plan?.steps.map(({ id }, index) => [id, index + 1]));
  const inWords = records.map((record) => ({ ...record, notRechecked: told(record, "notRechecked") }));
  return sharedReasons(inWords, "notRechecked").map(({ steps, reason }) => (
    <p key={reason} className="hint not-rechecked">
      {stepsInWords(steps.flatMap((id) => places.get(id) ?? []))} · {visibleLine(t.proof.notRechecked(reason))}
    </p>
  ));
}

/** "Steps 1–4, 7", or "The task" for work with no plan. */
export function stepsInWords(places: number[]): string {
  const [first, ...rest] = new Set(places);
  if (first === undefined) return t.proof.task;
  return rest.length === 0 ? t.step.numbered(first) : t.proof.steps(ranges([first, ...rest]).join(", "));
}
