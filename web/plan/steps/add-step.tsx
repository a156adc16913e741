import { type KeyboardEvent, type ReactNode, useRef } from "react";
import { t } from "../../i18n/index.ts";
import { useUnsent } from "../../state/hooks.ts";
import { act } from "../../state/notice.ts";
import { useObservable } from "../../state/observable.ts";
import { useSession } from "../../state/session.ts";
import { TextArea } from "../../ui/fields.tsx";
import { PlusIcon } from "../../ui/icons.ts";
import { reveal } from "../../ui/reveal.ts";
import { rowOf } from "./scrolling.ts";
import type { ListActions } from "./use-list-actions.ts";

/**
 * The box for a new step: at the end of the plan, or for a while `below` a step. Moving the focus out of it also adds the
 * step, so that Implement cannot miss it.
 */
export function AddStep({ list, below }: { list: ListActions; below?: string }): ReactNode {
  const unsent = useUnsent(`${useSession().id}:new step${below ? " below" : ""}`);
  const title = useObservable(unsent);
  const element = useRef<HTMLDivElement>(null);
  const add = (goOn: boolean): void => {
    void act(() => {
      const id = unsent.get().trim() ? list.add(unsent.get(), below) : undefined;
      unsent.set("");
      if (below) list.addBelow(goOn ? id : undefined);
      else if (goOn) reveal(element.current);
    });
  };
  const leave = ({ key, currentTarget }: KeyboardEvent): void => {
    if (key === "Escape")
      rowOf(currentTarget.closest(".steps"), below)?.querySelector<HTMLElement>(".step-title")?.focus();
  };
  const label = below ? t.step.addBelow : t.step.add;
  return (
    <div ref={element} className="add-step">
      <PlusIcon />
      <TextArea
        autoFocus={below !== undefined}
        aria-label={label}
        placeholder={label}
        value={title}
        onChange={(event) => unsent.set(event.target.value)}
        onKeyDown={leave}
        onEnter={() => add(true)}
        onBlur={() => document.hasFocus() && (below || title) && add(false)}
      />
    </div>
  );
}
