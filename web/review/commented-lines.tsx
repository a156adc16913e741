import { createContext, Fragment, type KeyboardEvent, memo, type ReactNode, use, useRef, useState } from "react";
import { t } from "../i18n/index.ts";
import { type Observable, observable, useObservable } from "../state/observable.ts";
import { useSession } from "../state/session.ts";
import { placeForKey } from "../ui/arrow-keys.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { LineOfDiff, type LinesProps } from "../ui/diff.tsx";
import { TextArea } from "../ui/fields.tsx";
import { CommentIcon, DiffIcon, TrashIcon } from "../ui/icons.ts";
import { commentOn, keyOf, type LineComment } from "./comments.ts";
import { diffEditor, openPlace, reviewed } from "./open.ts";

/** The comments that have not been sent. Each key that is typed is kept, so they have no Save. */
export const Comments = createContext<Observable<LineComment[]>>(observable<LineComment[]>([]));

export function CommentCount({ count }: { count: number }): ReactNode {
  if (count === 0) return null;
  return (
    <span className="tag comment-count" role="img" aria-label={t.review.comments(count)}>
      <CommentIcon /> {count}
    </span>
  );
}

/** A file's lines, whose numbers are buttons that start a comment. Tab stops at one of them, and the arrows move it. */
export function CommentedLines({ file, shown }: LinesProps): ReactNode {
  const own = useObservable(use(Comments)).filter(({ path }) => path === file.path);
  return <Lines file={file} shown={shown} own={own.length > 0 ? own : undefined} />;
}

/** A file with no comments is not drawn again while one is typed in another. */
const Lines = memo(function Lines({ file, shown, own = [] }: LinesProps & { own?: LineComment[] }): ReactNode {
  const comments = use(Comments);
  const element = useRef<HTMLDivElement>(null);
  const [cursor, setCursor] = useState<number>();
  const [writing, setWriting] = useState<LineComment>();
  const lines = file.lines.slice(0, shown);
  const tabStop = cursor !== undefined && lines[cursor]?.number ? cursor : lines.findIndex(({ number }) => number);
  const buttons = (): HTMLElement[] => [...(element.current?.querySelectorAll<HTMLElement>(".line-button") ?? [])];

  const move = (event: KeyboardEvent<HTMLElement>): void => {
    const all = buttons();
    const next = placeForKey(event.key, all.indexOf(event.currentTarget), all.length);
    if (next === undefined) return;
    event.preventDefault();
    all[next]?.focus();
  };
  const write = (comment: LineComment, text: string): void => {
    const all = comments.get();
    const at = all.findIndex((other) => keyOf(other) === keyOf(comment));
    comments.set(all.toSpliced(at < 0 ? all.length : at, 1, ...(text ? [{ ...comment, text }] : [])));
  };

  return (
    <div ref={element}>
      <OpenInEditor path={file.path} />
      {lines.map((line, index) => {
        const { number, text } = line;
        const isHere = (other: LineComment | undefined): boolean => other?.number === number && other?.line === text;
        const comment = own.find(isHere) ?? (writing && isHere(writing) ? { ...writing, text: "" } : undefined);
        const button = (): HTMLElement | null | undefined => element.current?.querySelector(`[data-line="${index}"]`);
        const start = (): void => {
          setWriting({ ...commentOn(file, index), step: reviewed.get()?.step });
          button()?.parentElement?.nextElementSibling?.querySelector("textarea")?.focus();
        };
        return (
          // biome-ignore lint/suspicious/noArrayIndexKey: a line's place is its identity
          <Fragment key={index}>
            <LineOfDiff line={line}>
              {number !== undefined && (
                <button
                  type="button"
                  className="line-button"
                  data-line={index}
                  tabIndex={index === tabStop ? 0 : -1}
                  aria-label={line.kind === "removed" ? t.review.onRemovedLine(number) : t.review.onLine(number)}
                  onFocus={() => setCursor(index)}
                  onKeyDown={move}
                  onClick={start}
                />
              )}
            </LineOfDiff>
            {comment && (
              <CommentField
                text={comment.text}
                autoFocus={isHere(writing)}
                onChange={(typed) => write(comment, typed)}
                onFocus={() => setWriting(comment)}
                onBlur={() => document.hasFocus() && setWriting(undefined)}
                onDone={() => button()?.focus()}
              />
            )}
          </Fragment>
        );
      })}
    </div>
  );
});

interface CommentFieldProps {
  text: string;
  autoFocus: boolean;
  onChange(text: string): void;
  onFocus(): void;
  onBlur(): void;
  onDone(): void;
}

function CommentField({ text, onChange, onDone, ...focus }: CommentFieldProps): ReactNode {
  const leaveOnEscape = (event: KeyboardEvent): void => {
    if (event.key !== "Escape") return;
    // It would close the review too.
    event.preventDefault();
    onDone();
  };
  const remove = (): void => {
    onDone();
    onChange("");
  };
  return (
    <div className="line-comment">
      <TextArea
        {...focus}
        aria-label={t.review.comment}
        placeholder={t.review.commentHint}
        value={text}
        onChange={({ target }) => onChange(target.value)}
        onKeyDown={leaveOnEscape}
        onEnter={onDone}
      />
      <IconButton icon={TrashIcon} label={t.review.deleteComment} onClick={remove} />
    </div>
  );
}

function OpenInEditor({ path }: { path: string }): ReactNode {
  const { id } = useSession();
  if (!useObservable(diffEditor)) return null;
  return (
    <Button look="quiet" icon={DiffIcon} onClick={() => openPlace(id, { step: reviewed.get()?.step, path })}>
      {t.review.inEditor}
    </Button>
  );
}
