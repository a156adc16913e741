import { type ReactNode, use, useMemo, useState } from "react";
import { isTestFile } from "../../src/plan/checks/test-files.ts";
import { testsFirst } from "../../src/present/diffs.ts";
import type { StepRecord } from "../../src/session/events.ts";
import { t } from "../i18n/index.ts";
import { useObservable } from "../state/observable.ts";
import { Button } from "../ui/button.tsx";
import { Literal } from "../ui/code.tsx";
import { Diff, FileDiff, Tallies, useSessionDiff } from "../ui/diff.tsx";
import { Fold } from "../ui/fold.tsx";
import { FolderIcon } from "../ui/icons.ts";
import { type FilePatch, readPatch } from "../ui/patch.ts";
import { CommentCount, Comments } from "./commented-lines.tsx";
import { byKind, type Folder, levelOf } from "./file-tree.ts";

const SEARCH_FROM = 8;
const FILES_AT_ONCE = 100;
/** A file starts unfolded if it is alone, or if neither the list nor its diff is longer than this. */
const OPEN = { files: 20, lines: 200 };

interface FilesProps {
  step?: string;
  /** The records whose changed tests are shown above. */
  without: StepRecord[];
}

/** The changed files with their diffs, tests first. */
export function Files({ step, without }: FilesProps): ReactNode {
  const { value: diff, error } = useSessionDiff(step);
  const rest = useMemo(() => testsFirst(diff ?? "", { records: without }).rest, [diff, without]);
  const kinds = useMemo(() => byKind(readPatch(rest)), [rest]);
  const [query, setQuery] = useState("");
  if (error || !diff?.trim()) return <NoFiles diff={diff} error={error} />;
  const all = kinds.flat();
  if (all.length === 0) return rest && <Diff patch={rest} />;

  const wanted = query.trim().toLowerCase();
  const [tests = [], others = []] = kinds.map((files) =>
    files.filter(({ path }) => path.toLowerCase().includes(wanted)),
  );
  const found = [...tests, ...others];
  return (
    <section className="review-files">
      <header>
        <h4 aria-live="polite">{(rest === diff ? t.review.files : t.review.otherFiles)(found.length)}</h4>
        <Tallies files={found} />
        <span className="hint">{found.length > 0 ? t.review.howToComment : t.nothingFound}</span>
        {(all.length >= SEARCH_FROM || query) && (
          <input
            type="search"
            aria-label={t.review.filter}
            placeholder={t.review.filter}
            value={query}
            onChange={({ target }) => setQuery(target.value)}
          />
        )}
      </header>
      {/* Each search starts with its own files unfolded. */}
      <Level key={`tests ${wanted}`} files={tests} />
      <Level key={`others ${wanted}`} files={others} />
    </section>
  );
}

/** The diff of a file that was asked for by name, however long it is. */
export function OneFile({ step, path }: { step?: string; path: string }): ReactNode {
  const { value: diff, error } = useSessionDiff(step);
  const file = useMemo(() => readPatch(diff ?? "").find((other) => other.path === path), [diff, path]);
  if (error || diff === undefined) return <NoFiles diff={diff} error={error} />;
  return file ? <ReviewedFile file={file} startOpen /> : <p className="hint">{t.review.noLongerChanged}</p>;
}

function NoFiles({ diff, error }: { diff?: string; error?: string }): ReactNode {
  if (error)
    return (
      <p className="notice error" role="alert">
        {error}
      </p>
    );
  return <p className="hint">{diff === undefined ? t.loading : t.diff.none}</p>;
}

function Level({ files }: { files: FilePatch[] }): ReactNode {
  const [limit, setLimit] = useState(FILES_AT_ONCE);
  if (files.length === 0) return null;
  const { folders, loose } = levelOf(files);
  const opens = ({ lines }: FilePatch): boolean =>
    loose.length === 1 || (loose.length <= OPEN.files && lines.length <= OPEN.lines);
  return (
    <div className="diffs">
      {folders.map((folder) => (
        <FolderOfFiles key={folder.path} {...folder} />
      ))}
      {loose.slice(0, limit).map((file) => (
        <ReviewedFile key={file.path} file={file} startOpen={opens(file)} />
      ))}
      {loose.length > limit && (
        <Button onClick={() => setLimit(limit * 5)}>{t.review.moreFiles(loose.length - limit)}</Button>
      )}
    </div>
  );
}

function FolderOfFiles({ path, files }: Folder): ReactNode {
  const summary = (
    <>
      <FolderIcon />
      <Literal>{path}</Literal>
      <span className="diff-facts">
        <Marks files={files} />
        <span className="verdict">{t.review.files(files.length)}</span>
        <Tallies files={files} />
      </span>
    </>
  );
  return (
    <Fold className="diff folder" summary={summary}>
      <Level files={files} />
    </Fold>
  );
}

function ReviewedFile({ file, startOpen }: { file: FilePatch; startOpen: boolean }): ReactNode {
  return <FileDiff file={file} startOpen={startOpen} marks={<Marks files={[file]} />} />;
}

/** How many comments the files have, and whether they are tests. */
function Marks({ files }: { files: FilePatch[] }): ReactNode {
  const comments = useObservable(use(Comments)).filter(({ path }) => files.some((file) => file.path === path));
  return (
    <>
      <CommentCount count={comments.length} />
      {files[0] && isTestFile(files[0].path) && <span className="tag">{t.review.test}</span>}
    </>
  );
}
