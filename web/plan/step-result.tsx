import type { ReactNode } from "react";
import { shortCommit } from "../../src/session/commits.ts";
import type { StepRecord } from "../../src/session/events.ts";
import { CheckEntry } from "../conversation/call-entry.tsx";
import { t } from "../i18n/index.ts";
import { told } from "../i18n/told.ts";
import { ReviewStep } from "../review/links.tsx";
import { Literal } from "../ui/code.tsx";
import { SessionDiff } from "../ui/diff.tsx";
import { ShieldIcon } from "../ui/icons.ts";
import { Markdown } from "../ui/markdown.tsx";
import { ChangedTests, Standing } from "./proof.tsx";

/** What a step has left: its changed tests, the model's summary, its standing, what its check printed, and its diff. */
export function StepResult({ step, record }: { step: string; record: StepRecord | undefined }): ReactNode {
  return (
    <>
      {record && <ChangedTests record={record} />}
      {record && <Evidence record={record} />}
      <SessionDiff step={step} without={record ? [record] : []} />
      <ReviewStep step={step} />
    </>
  );
}

/** What a record says of its work. With `open`, the check's output starts unfolded. */
export function Evidence({ record, open }: { record: StepRecord; open?: boolean }): ReactNode {
  const { outcome, outside, model, fallbackFrom, commit, notCommitted, check } = record;
  return (
    <>
      {outcome !== "skipped" && <Markdown text={told(record, "summary")} />}
      <Standing record={record} />
      <OutsideCommands label={t.step.ranOutside} commands={outside} />
      {model && <p className="hint">{t.step.by(model, fallbackFrom)}</p>}
      {commit && (
        <p className="hint">
          {t.step.committed} <Literal>{shortCommit(commit)}</Literal>
        </p>
      )}
      {notCommitted && <p className="hint">{t.step.notCommitted(told(record, "notCommitted"))}</p>}
      {check && <CheckEntry item={{ ...check, status: check.passed ? "passed" : "failed" }} open={open} />}
    </>
  );
}

export function OutsideCommands({ label, commands }: { label: string; commands: string[] }): ReactNode {
  if (commands.length === 0) return null;
  return (
    <ul className="facts">
      <li className="outside">
        <ShieldIcon /> {label}{" "}
        {[...new Set(commands)].map((command) => (
          <Literal key={command}>{command}</Literal>
        ))}
      </li>
    </ul>
  );
}
