import { type ReactNode, useMemo, useState } from "react";
import { isTestFile } from "../../src/plan/checks/test-files.ts";
import { testsFirst } from "../../src/present/diffs.ts";
import type { StepRecord } from "../../src/session/events.ts";
import { t } from "../i18n/index.ts";
import { Button } from "../ui/button.tsx";
import { Diff, FileDiff, Tallies, useSessionDiff } from "../ui/diff.tsx";
import { type FilePatch, readPatch } from "../ui/patch.ts";

const SEARCH_FROM = 8;
const FILES_AT_ONCE = 100;
/** Up to these, the files that are listed start unfolded. */
const OPEN = { files: 20, lines: 1500 };

interface FilesProps {
  step?: string;
  /** What the filter starts with. */
  path?: string;
  /** The records whose changed tests are shown above. */
  without: StepRecord[];
}

/** The changed files with their diffs, tests first. */
export function Files({ step, path = "", without }: FilesProps): ReactNode {
  const { value: diff, error } = useSessionDiff(step);
  const rest = useMemo(() => testsFirst(diff ?? "", { records: without }).rest, [diff, without]);
  const files = useMemo(() => inOrder(readPatch(rest)), [rest]);
  const [query, setQuery] = useState(path);
  const [limit, setLimit] = useState(FILES_AT_ONCE);
  if (error) return <p className="notice error">{error}</p>;
  if (diff === undefined) return <p className="hint">{t.loading}</p>;
  if (!diff.trim()) return <p className="hint">{t.diff.none}</p>;
  if (files.length === 0) return rest && <Diff patch={rest} />;

  const wanted = query.trim().toLowerCase();
  const found = files.filter((file) => file.path.toLowerCase().includes(wanted));
  const sum = (of: (file: FilePatch) => number): number => found.reduce((total, file) => total + of(file), 0);
  const open = found.length === 1 || (found.length <= OPEN.files && sum(({ lines }) => lines.length) <= OPEN.lines);
  return (
    <section className="review-files">
      <header>
        <h4>{(rest === diff ? t.review.files : t.review.otherFiles)(found.length)}</h4>
        <Tallies added={sum(({ added }) => added)} removed={sum(({ removed }) => removed)} />
        <span className="spacer" />
        {(files.length >= SEARCH_FROM || path) && (
          <input
            type="search"
            aria-label={t.review.filter}
            placeholder={t.review.filter}
            value={query}
            onChange={({ target }) => setQuery(target.value)}
          />
        )}
      </header>
      <p className="hint">{found.length > 0 ? t.review.howToComment : t.nothingFound}</p>
      {/* A filter that leaves few files unfolds them. */}
      <div className="diffs" key={`${wanted && open}`}>
        {found.slice(0, limit).map((file) => (
          <FileDiff
            key={file.path}
            file={file}
            startOpen={open}
            tag={isTestFile(file.path) ? t.review.test : undefined}
          />
        ))}
      </div>
      {found.length > limit && (
        <Button onClick={() => setLimit(limit * 5)}>{t.review.moreFiles(found.length - limit)}</Button>
      )}
    </section>
  );
}

function inOrder(files: FilePatch[]): FilePatch[] {
  const { compare } = new Intl.Collator(undefined, { numeric: true });
  const sorted = files.toSorted((a, b) => compare(a.path, b.path));
  return [...sorted.filter(({ path }) => isTestFile(path)), ...sorted.filter(({ path }) => !isTestFile(path))];
}
