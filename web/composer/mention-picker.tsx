import { type ComponentProps, type KeyboardEvent, type ReactNode, useCallback, useId, useState } from "react";
import { t } from "../i18n/index.ts";
import { useLoaded } from "../state/hooks.ts";
import { useProject } from "../state/project.ts";
import { FileIcon, FolderIcon } from "../ui/icons.ts";
import { reveal } from "../ui/reveal.ts";
import { isLikelyMeant } from "./mention.ts";

interface Picker {
  list: ReactNode;
  /** For the text box, which keeps the focus. */
  inputProps: ComponentProps<"textarea">;
}

interface Choices {
  pick(path: string): void;
  /** Enter or Tab was pressed before the list for this text had come. */
  pickLater(path: Promise<string | undefined>, key: string): void;
  close(): void;
}

/** The files and folders that match what follows `@`. With no `query` it is closed. */
export function useMentionPicker(query: string | undefined, { pick, pickLater, close }: Choices): Picker {
  const { api } = useProject();
  const id = useId();
  const search = useCallback(async () => {
    if (query === undefined) return undefined;
    // `@diff` is a mention of its own, so it is listed before any file that matches.
    return { query, paths: [...new Set([...(query === "diff" ? [query] : []), ...(await api.paths(query))])] };
  }, [api, query]);
  const { value: found, error } = useLoaded(search);
  const [cursor, setCursor] = useState<{ query: string; path?: string }>();
  if (query === undefined) return { list: null, inputProps: {} };

  const paths = found?.paths ?? [];
  const isCurrent = found?.query === query || error !== undefined;
  const chosen = cursor?.query === query && cursor.path !== undefined ? paths.indexOf(cursor.path) : -1;
  const meant = (among: string[] = []): string | undefined => among.find((path) => isLikelyMeant(query, path));
  const active = chosen >= 0 ? chosen : paths.indexOf(meant(paths) ?? "");
  const moveTo = (index: number): void => setCursor({ query, path: paths.at(index % paths.length) });
  const onKeyDown = (event: KeyboardEvent): void => {
    const { key } = event;
    const takes = key === "Enter" || key === "Tab";
    const best = (among: string[] = []): string | undefined => meant(among) ?? (key === "Tab" ? among[0] : undefined);
    const path = paths[chosen] ?? best(paths);
    if (key === "Escape") close();
    else if (event.shiftKey) return;
    else if (takes && !isCurrent && chosen < 0)
      pickLater(
        search().then((late) => best(late?.paths)),
        key,
      );
    else if (takes && path !== undefined) pick(path);
    else if (paths.length === 0) return;
    else if (key === "ArrowDown") moveTo(active + 1);
    else if (key === "ArrowUp") moveTo(Math.max(active, 0) - 1);
    else return;
    event.preventDefault();
  };

  if (paths.length === 0) {
    const list = isCurrent && <output className="menu mentions hint">{error ?? t.composer.noFiles}</output>;
    return { list, inputProps: { onKeyDown } };
  }
  const list = (
    <div id={id} className="menu mentions" role="listbox" aria-label={t.composer.files} tabIndex={-1}>
      {paths.map((path, index) => (
        <Option key={path} id={`${id}-${index}`} path={path} active={index === active} pick={pick} />
      ))}
    </div>
  );
  const option = active < 0 ? undefined : `${id}-${active}`;
  return { list, inputProps: { onKeyDown, "aria-controls": id, "aria-activedescendant": option } };
}

function Option(props: { id: string; path: string; active: boolean; pick(path: string): void }): ReactNode {
  const { id, path, active, pick } = props;
  const cut = path.lastIndexOf("/", path.length - 2) + 1;
  return (
    <div
      id={id}
      ref={active ? reveal : undefined}
      className="menu-item"
      role="option"
      tabIndex={-1}
      title={path}
      aria-selected={active}
      onMouseDown={(event) => {
        event.preventDefault();
        pick(path);
      }}
    >
      {path.endsWith("/") ? <FolderIcon /> : <FileIcon />}
      <span className="one-line">{path.slice(cut)}</span>
      <small className="one-line">{path.slice(0, cut)}</small>
    </div>
  );
}
