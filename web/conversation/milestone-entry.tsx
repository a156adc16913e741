import type { LucideIcon } from "lucide-react";
import { type ReactNode, use } from "react";
import { groupChanges, type RecordChanged } from "../../src/present/proof.ts";
import type { Milestone } from "../../src/present/transcript.ts";
import type { StepRecord } from "../../src/session/events.ts";
import { visibleLine, visibleText } from "../../src/text/display.ts";
import { wordsIn } from "../../src/text/messages/index.ts";
import { OfferToConnect } from "../connect/offer.tsx";
import { t } from "../i18n/index.ts";
import { told } from "../i18n/told.ts";
import { ChangeList } from "../plan/change-list.tsx";
import { ChangedTests, Standing, stepsInWords } from "../plan/proof.tsx";
import { OutsideCommands } from "../plan/step-result.tsx";
import { FileLinks } from "../review/links.tsx";
import { FileList } from "../ui/diff.tsx";
import * as icons from "../ui/icons.ts";
import { Markdown } from "../ui/markdown.tsx";
import { Told } from "../ui/told.tsx";
import { CheckEntry } from "./call-entry.tsx";
import { StepNames, useStepName } from "./step-names.tsx";

type Of<Type> = Extract<Milestone, { type: Type }>;

export function MilestoneEntry({ event }: { event: Milestone }): ReactNode {
  const name = useStepName(stepOf(event));
  const subject = name ? t.step.numbered(name.number) : undefined;
  switch (event.type) {
    case "plan":
      return <Revised event={event} />;
    case "plan_started":
      return <Line icon={icons.PlayIcon} text={t.events.planStarted(event.revision)} />;
    case "plan_deleted":
      return <Line icon={icons.TrashIcon} text={t.events.planDeleted} />;
    case "step_started":
      return (
        <h2 className="step-heading">
          <span>{subject}</span> <span className="one-line">{visibleLine(name?.title ?? "")}</span>
          {event.branch && <span className="tag">{t.step.parallel}</span>}
        </h2>
      );
    case "step_reset":
      return (
        <Line icon={icons.RetryIcon} text={t.events.reset(subject ?? event.step)}>
          <p className="hint">
            <Told words={wordsIn(event, "why")} />
          </p>
        </Line>
      );
    case "record":
      return <Recorded record={event.record} subject={subject} />;
    case "record_changed":
      return <RecordChanges changes={[event]} />;
    case "try_failed":
      return (
        <Line icon={icons.WarningIcon} tone="warning" text={[subject, t.proof.sentBack].filter(Boolean).join(" · ")}>
          <p>
            <Told words={wordsIn(event, "reason")} />
          </p>
          {event.check && <CheckEntry item={{ check: event.check, status: "failed", output: event.output }} />}
        </Line>
      );
    case "run_started":
      return <Line icon={icons.VerifiedIcon} text={t.proof.checkingAgain} />;
    case "undone":
      return (
        <Line icon={icons.UndoIcon} text={t.events.undone(event.earlier ? t.earlier.step(event.earlier) : subject)}>
          <FileList files={event.files} />
          <OutsideCommands label={t.events.notReversed} commands={event.outside} />
        </Line>
      );
    case "redone":
      return (
        <Line icon={icons.RedoIcon} text={t.events.redone(event.earlier ? t.earlier.step(event.earlier) : subject)}>
          <FileList files={event.files} />
        </Line>
      );
    case "rule":
      return (
        <Line icon={icons.BookIcon} text={t.events.remembered(event.rule.about)}>
          <p className="as-typed">{event.rule.text}</p>
        </Line>
      );
    case "notice":
      return (
        <Line
          icon={event.level === "info" ? icons.InfoIcon : icons.WarningIcon}
          tone={event.level}
          text={<Told words={wordsIn(event, "text")} />}
        />
      );
    case "run_ended":
      return <Stopped event={event} />;
    case "mode":
      return null;
  }
}

interface LineProps {
  icon: LucideIcon;
  text: ReactNode;
  tone?: string;
  children?: ReactNode;
}

export function Line({ icon: Icon, text, tone = "", children }: LineProps): ReactNode {
  return (
    <div className={`line ${tone}`}>
      <Icon />
      <div>
        <p className="line-text as-typed">{text}</p>
        {children}
      </div>
    </div>
  );
}

function stepOf(event: Milestone): string | undefined {
  if (event.type === "record") return event.record.step;
  return "step" in event ? event.step : undefined;
}

function Revised({ event }: { event: Of<"plan"> }): ReactNode {
  const { plan, fresh, by, reason, changes, unattended, restored } = event;
  if (fresh) return <Line icon={icons.ListIcon} text={`${t.events.published} · ${t.plan.steps(plan.steps.length)}`} />;
  const what = by === "user" ? t.events.edited : plan.status === "ready" ? t.events.revised : t.events.amended;
  return (
    <Line
      icon={icons.ListIcon}
      text={`${restored ? t.events.restored(restored) : what} · ${t.plan.revision(plan.revision)}`}
    >
      {reason && <p>{visibleText(reason)}</p>}
      {unattended && <p className="hint">{t.events.unattended}</p>}
      <ChangeList changes={changes} />
    </Line>
  );
}

function Recorded(props: { record: StepRecord; subject: string | undefined }): ReactNode {
  const { outcome, output, files, outside, step, model, fallbackFrom } = props.record;
  const icon = { completed: icons.CheckIcon, failed: icons.AlertIcon, skipped: icons.SkipIcon }[outcome];
  return (
    <Line icon={icon} tone={outcome} text={t.events[outcome](props.subject)}>
      <ChangedTests record={props.record} />
      {outcome !== "skipped" && <Markdown text={told(props.record, "summary")} />}
      <Standing record={props.record} />
      {model && <p className="hint">{t.step.by(model, fallbackFrom)}</p>}
      {output && <Markdown text={output} />}
      <FileLinks files={files} step={step} />
      {!step && <OutsideCommands label={t.step.ranOutside} commands={outside} />}
    </Line>
  );
}

export function RecordChanges({ changes }: { changes: RecordChanged[] }): ReactNode {
  const names = use(StepNames);
  return groupChanges(changes).map((change) => {
    const subject = stepsInWords(change.steps.flatMap((id) => names.get(id)?.number ?? []));
    const { text, ...look } = lookOf(change);
    return <Line key={change.seq} {...look} text={`${subject} · ${visibleLine(text)}`} />;
  });
}

function lookOf({ why, record }: RecordChanged): Omit<LineProps, "text"> & { text: string } {
  const unverified = t.step.whyUnverified(told(record, "unverified"));
  switch (why) {
    case "broken":
      return { icon: icons.WarningIcon, tone: "warning", text: unverified };
    case "waiting":
      return { icon: icons.InfoIcon, text: unverified };
    case "restored":
      return record.verified
        ? { icon: icons.VerifiedIcon, tone: "completed", text: t.proof.restored }
        : { icon: icons.InfoIcon, text: unverified };
    case "flaky":
      return { icon: icons.WarningIcon, tone: "warning", text: t.proof.flaky };
    case "not_rechecked":
      return { icon: icons.InfoIcon, text: t.proof.notRechecked(told(record, "notRechecked")) };
    case "tests_accepted":
      return { icon: icons.CheckIcon, text: t.proof.accepted };
    case "retired":
      return { icon: icons.InfoIcon, text: t.proof.retired };
  }
}

function Stopped({ event }: { event: Of<"run_ended"> }): ReactNode {
  const { outcome, reason } = event;
  const failed = outcome === "failed";
  const text = failed ? t.events.runFailed : outcome === "paused" ? t.events.paused : t.events.interrupted;
  return (
    <Line icon={failed ? icons.AlertIcon : icons.PauseIcon} tone={outcome} text={text}>
      {reason && (
        <p className="as-typed">
          <Told words={wordsIn(event, "reason")} />
        </p>
      )}
      {failed && <OfferToConnect ended={event} />}
    </Line>
  );
}
