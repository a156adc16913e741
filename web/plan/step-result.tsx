import type { ReactNode } from "react";
import { shortCommit } from "../../src/session/commits.ts";
import type { StepRecord } from "../../src/session/events.ts";
import { CheckEntry } from "../conversation/call-entry.tsx";
import { t } from "../i18n/index.ts";
import { Literal } from "../ui/code.tsx";
import { SessionDiff } from "../ui/diff.tsx";
import { ShieldIcon } from "../ui/icons.ts";
import { Markdown } from "../ui/markdown.tsx";
import { ChangedTests, Standing } from "./proof.tsx";

/** What a step has left: its changed tests, the model's summary, its standing, what its check printed, and its diff. */
export function StepResult({ step, record }: { step: string; record: StepRecord | undefined }): ReactNode {
  const check = record?.check;
  return (
    <>
      {record && <ChangedTests record={record} />}
      {record && <Markdown text={record.summary} />}
      {record && <Standing record={record} />}
      <OutsideCommands label={t.step.ranOutside} commands={record?.outside ?? []} />
      {record?.model && <p className="hint">{t.step.by(record.model, record.fallbackFrom)}</p>}
      {record?.commit && (
        <p className="hint">
          {t.step.committed} <Literal>{shortCommit(record.commit)}</Literal>
        </p>
      )}
      {record?.notCommitted && <p className="hint">{t.step.notCommitted(record.notCommitted)}</p>}
      {check && <CheckEntry item={{ ...check, status: check.passed ? "passed" : "failed" }} />}
      {/* A new record means new changes. */}
      <SessionDiff key={record?.outcome} step={step} without={record ? [record] : []} />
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
