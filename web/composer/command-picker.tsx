import { type ComponentProps, type KeyboardEvent, type ReactNode, useCallback, useId, useState } from "react";
import { t } from "../i18n/index.ts";
import { useLoaded } from "../state/hooks.ts";
import { useProject } from "../state/project.ts";
import { reveal } from "../ui/reveal.ts";

interface Picker {
  list: ReactNode;
  /** For the text box, which keeps the focus. */
  inputProps: ComponentProps<"textarea">;
}

/** The custom commands whose name holds what follows a leading `/`. With no `query`, or no match, it is closed. */
export function useCommandPicker(
  query: string | undefined,
  pick: (name: string) => void,
  close: () => void,
): Picker | undefined {
  const { api } = useProject();
  const id = useId();
  const isOpen = query !== undefined;
  const { value: all = [] } = useLoaded(useCallback(async () => (isOpen ? api.commands() : []), [api, isOpen]));
  const [cursor, setCursor] = useState({ query, index: 0 });
  if (!isOpen) return undefined;
  const typed = query.toLowerCase();
  const commands = all
    .filter(({ name }) => name.includes(typed))
    .sort((a, b) => a.name.indexOf(typed) - b.name.indexOf(typed));
  const active = cursor.query === query ? cursor.index : 0;
  const chosen = commands[active];
  if (!chosen) return undefined;

  const moveTo = (index: number): void => setCursor({ query, index: (index + commands.length) % commands.length });
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === "Escape") close();
    // With nothing left to complete, Enter sends the message.
    else if (event.shiftKey || (event.key === "Enter" && chosen.name === typed)) return;
    else if (event.key === "ArrowDown") moveTo(active + 1);
    else if (event.key === "ArrowUp") moveTo(active - 1);
    else if (event.key === "Enter" || event.key === "Tab") pick(chosen.name);
    else return;
    event.preventDefault();
  };
  const list = (
    <div id={id} className="menu mentions commands" role="listbox" aria-label={t.composer.commands} tabIndex={-1}>
      {commands.map(({ name, hint, description }, index) => (
        <div
          key={name}
          id={`${id}-${index}`}
          ref={index === active ? reveal : undefined}
          className="menu-item"
          role="option"
          tabIndex={-1}
          title={description}
          aria-selected={index === active}
          onMouseDown={(event) => {
            event.preventDefault();
            pick(name);
          }}
        >
          <span className="one-line">{hint ? `/${name} ${hint}` : `/${name}`}</span>
          <small className="one-line">{description}</small>
        </div>
      ))}
    </div>
  );
  return { list, inputProps: { onKeyDown, "aria-controls": id, "aria-activedescendant": `${id}-${active}` } };
}
