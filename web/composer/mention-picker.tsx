import { type ComponentProps, type KeyboardEvent, type ReactNode, useCallback, useId, useState } from "react";
import { t } from "../i18n/index.ts";
import { useLoaded } from "../state/hooks.ts";
import { useProject } from "../state/project.ts";
import { FileIcon, FolderIcon } from "../ui/icons.ts";
import { reveal } from "../ui/reveal.ts";

interface Picker {
  list: ReactNode;
  /** For the text box, which keeps the focus. */
  inputProps: ComponentProps<"textarea">;
}

/** The files and folders that match what follows `@`. With no `query` it is closed. */
export function useMentionPicker(query: string | undefined, pick: (path: string) => void, close: () => void): Picker {
  const { api } = useProject();
  const id = useId();
  const { value: found, error } = useLoaded(
    useCallback(async () => (query === undefined ? undefined : { query, paths: await api.paths(query) }), [api, query]),
  );
  const [cursor, setCursor] = useState({ query, index: 0 });
  if (query === undefined || (!found && !error)) return { list: null, inputProps: {} };

  // `@diff` is a mention of its own, so it is listed before any file that matches.
  const paths = [...new Set([...(query === "diff" ? [query] : []), ...(found?.paths ?? [])])];
  const active = cursor.query === query ? cursor.index : 0;
  const moveTo = (index: number): void => setCursor({ query, index: (index + paths.length) % paths.length });
  const onKeyDown = (event: KeyboardEvent): void => {
    const path = paths[active];
    if (event.key === "Escape") close();
    else if (path === undefined || event.shiftKey) return;
    else if (event.key === "ArrowDown") moveTo(active + 1);
    else if (event.key === "ArrowUp") moveTo(active - 1);
    else if (event.key === "Enter" || event.key === "Tab") pick(path);
    else return;
    event.preventDefault();
  };

  if (paths.length === 0) {
    const list = <output className="menu mentions hint">{error ?? t.composer.noFiles}</output>;
    return { list, inputProps: { onKeyDown } };
  }
  const list = (
    <div id={id} className="menu mentions" role="listbox" aria-label={t.composer.files} tabIndex={-1}>
      {paths.map((path, index) => (
        <Option key={path} id={`${id}-${index}`} path={path} active={index === active} pick={pick} />
      ))}
    </div>
  );
  return { list, inputProps: { onKeyDown, "aria-controls": id, "aria-activedescendant": `${id}-${active}` } };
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
