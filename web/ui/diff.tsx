import { type ComponentType, createContext, memo, type ReactNode, use, useCallback, useMemo, useState } from "react";
import { testsFirst } from "../../src/present/diffs.ts";
import type { ChangedFile, StepRecord } from "../../src/session/events.ts";
import { visibleText } from "../../src/text/display.ts";
import { formatCount, t } from "../i18n/index.ts";
import { type Loaded, useLoaded } from "../state/hooks.ts";
import { useObservable } from "../state/observable.ts";
import { useSession } from "../state/session.ts";
import { Button } from "./button.tsx";
import { Code, Literal } from "./code.tsx";
import { Fold } from "./fold.tsx";
import { type DiffLine, type FilePatch, piecesOf, readPatch } from "./patch.ts";

const FILES_OPEN = 5;
const LINES_AT_ONCE = 400;

export interface LinesProps {
  file: FilePatch;
  /** How many of its lines to draw. */
  shown: number;
}

/** Draws a file's lines. The review has its own, which take comments. */
export const DiffLines = createContext<ComponentType<LinesProps>>(PlainLines);

/** The diff of one step, or of all the session's work. It follows the files as they change. */
export function useSessionDiff(step: string | undefined): Loaded<string> {
  const { api, id, data } = useSession();
  const { filesChangedAt } = useObservable(data);
  // biome-ignore lint/correctness/useExhaustiveDependencies: `filesChangedAt` is there to trigger it
  return useLoaded(useCallback(() => api.diff(id, step), [api, id, step, filesChangedAt]));
}

/** That diff, `without` the changed tests that are shown above it. */
export function SessionDiff({ step, without = [] }: { step?: string; without?: StepRecord[] }): ReactNode {
  const { value, error } = useSessionDiff(step);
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
      {files.map((file) => (
        <FileDiff key={file.path} file={file} startOpen={files.length <= FILES_OPEN} />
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

export function FileDiff({
  file,
  startOpen,
  marks,
}: {
  file: FilePatch;
  startOpen: boolean;
  marks?: ReactNode;
}): ReactNode {
  const Lines = use(DiffLines);
  const [shown, setShown] = useState(LINES_AT_ONCE);
  const summary = (
    <>
      <Literal>{file.path}</Literal>
      <span className="diff-facts">
        {marks}
        {file.became && <span className="tag">{t.review.became[file.became]}</span>}
        {file.change !== "modified" && <span className="verdict">{t.diff[file.change]}</span>}
        <Tallies files={[file]} />
      </span>
    </>
  );
  return (
    <Fold className="diff" summary={summary} startOpen={startOpen}>
      {file.lines.length === 0 && <p className="hint">{t.diff.noText}</p>}
      <Lines file={file} shown={shown} />
      {file.lines.length > shown && (
        <Button look="quiet" onClick={() => setShown(shown * 4)}>
          {t.showMore}
        </Button>
      )}
    </Fold>
  );
}

export function Tallies({ files }: { files: FilePatch[] }): ReactNode {
  const added = files.reduce((sum, file) => sum + file.added, 0);
  const removed = files.reduce((sum, file) => sum + file.removed, 0);
  return (
    <>
      {added > 0 && <span className="tally added">+{formatCount(added)}</span>}
      {removed > 0 && <span className="tally removed">−{formatCount(removed)}</span>}
    </>
  );
}

function PlainLines({ file, shown }: LinesProps): ReactNode {
  // biome-ignore lint/suspicious/noArrayIndexKey: a line's place is its identity
  return file.lines.slice(0, shown).map((line, index) => <LineOfDiff key={index} line={line} />);
}

export function LineOfDiff({ line, children }: { line: DiffLine; children?: ReactNode }): ReactNode {
  const { kind, number, text } = line;
  return (
    <div className={`diff-line ${kind}`} data-number={number}>
      {children}
      <span>{text[0]}</span>
      <code>{kind === "edited" ? t.review.editedBetween : <Words line={line} />}</code>
    </div>
  );
}

const Words = memo(function Words({ line: { text, counterpart } }: { line: DiffLine }): ReactNode {
  // A carriage return is shown only where the line gains or loses it.
  const endChanged = counterpart !== undefined && counterpart.endsWith("\r") !== text.endsWith("\r");
  const shown = (signed: string): string => visibleText(signed.slice(1).replace(/\r$/, endChanged ? "␍" : ""));
  return piecesOf(shown(text), counterpart && shown(counterpart)).map(({ value, changed }, index) =>
    // biome-ignore lint/suspicious/noArrayIndexKey: a word's place is its identity
    changed ? <mark key={index}>{value}</mark> : value,
  );
});
