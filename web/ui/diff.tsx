import { parsePatch, type StructuredPatch, type StructuredPatchHunk } from "diff";
import { type ReactNode, useCallback, useMemo, useState } from "react";
import { testsFirst } from "../../src/present/diffs.ts";
import type { ChangedFile, StepRecord } from "../../src/session/events.ts";
import { visibleText } from "../../src/text/display.ts";
import { t } from "../i18n/index.ts";
import { useLoaded } from "../state/hooks.ts";
import { useSession } from "../state/session.ts";
import { Button } from "./button.tsx";
import { Code, Literal } from "./code.tsx";
import { Fold } from "./fold.tsx";

const FILES_OPEN = 5;
const LINES_AT_ONCE = 400;

interface Line {
  kind: "hunk" | "added" | "removed" | "same";
  /** Its place in the new file. */
  number?: number;
  text: string;
}

/** The diff of one step, or of all the session's work, `without` the changed tests that are shown above it. */
export function SessionDiff({ step, without = [] }: { step?: string; without?: StepRecord[] }): ReactNode {
  const { api, id } = useSession();
  const { value, error } = useLoaded(useCallback(() => api.diff(id, step), [api, id, step]));
  if (value === undefined) return <p className="hint">{error ?? t.loading}</p>;
  if (!value.trim()) return <p className="hint">{t.diff.none}</p>;
  const { rest } = testsFirst(value, { records: without });
  return rest && <Diff patch={rest} />;
}

export function Diff({ patch }: { patch: string }): ReactNode {
  const files = useMemo(() => readPatch(patch), [patch]);
  if (files.length === 0) return <Code code={patch} language="diff" />;
  return (
    <div className="diffs">
      {files.map((file, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a file can appear twice, and the list never changes order
        <FileDiff key={index} file={file} startOpen={files.length <= FILES_OPEN} />
      ))}
    </div>
  );
}

export function FileList({ files }: { files: ChangedFile[] }): ReactNode {
  return (
    <ul className="file-list">
      {files.map(({ path, change }) => (
        <li key={path}>
          <Literal>{path}</Literal> <span className="hint">{t.diff[change]}</span>
        </li>
      ))}
    </ul>
  );
}

/** A diff that was cut short does not parse, and is shown as it is. */
function readPatch(patch: string): StructuredPatch[] {
  try {
    return parsePatch(patch).filter((file) => file.oldFileName || file.newFileName);
  } catch {
    return [];
  }
}

function FileDiff({ file, startOpen }: { file: StructuredPatch; startOpen: boolean }): ReactNode {
  const [shown, setShown] = useState(LINES_AT_ONCE);
  const lines = useMemo(() => file.hunks.flatMap(linesOf), [file]);
  const count = (kind: Line["kind"]): number => lines.filter((line) => line.kind === kind).length;
  const name = file.newFileName === "/dev/null" ? file.oldFileName : file.newFileName;
  const summary = (
    <>
      <Literal>{name?.replace(/^[ab]\//, "") ?? ""}</Literal>
      <span className="tally added">+{count("added")}</span>
      <span className="tally removed">−{count("removed")}</span>
    </>
  );
  return (
    <Fold className="diff" summary={summary} startOpen={startOpen}>
      {lines.length === 0 && <p className="hint">{t.diff.noText}</p>}
      {lines.slice(0, shown).map(({ kind, number, text }, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a line's place is its identity
        <div key={index} className={`diff-line ${kind}`} data-number={number}>
          <span>{text[0]}</span>
          <code>{visibleText(text.slice(1).replace(/\r$/, ""))}</code>
        </div>
      ))}
      {lines.length > shown && (
        <Button look="quiet" onClick={() => setShown(shown * 4)}>
          {t.showMore}
        </Button>
      )}
    </Fold>
  );
}

function linesOf(hunk: StructuredPatchHunk, index: number): Line[] {
  let number = hunk.newStart;
  const lines = hunk.lines.map((text): Line => {
    if (text.startsWith("+")) return { kind: "added", number: number++, text };
    if (text.startsWith("-")) return { kind: "removed", text };
    if (text.startsWith("\\")) return { kind: "hunk", text };
    return { kind: "same", number: number++, text };
  });
  return index === 0 ? lines : [{ kind: "hunk", text: "⋯" }, ...lines];
}
