import type { KeyboardEvent, ReactNode } from "react";
import { flushSync } from "react-dom";
import { t } from "../i18n/index.ts";
import type { EditHistory } from "../state/edit-history.ts";
import { useSession } from "../state/session.ts";
import { IconButton } from "../ui/button.tsx";
import { UndoIcon } from "../ui/icons.ts";
import { reveal } from "../ui/reveal.ts";
import { rowOf } from "./steps/scrolling.ts";

export function TakeBack(): ReactNode {
  const { history } = useSession();
  if (!history.last()) return null;
  return <IconButton icon={UndoIcon} label={t.draft.takeBack} onClick={() => takeBack(history)} />;
}

/** Ctrl+Z or ⌘Z. A text field keeps its own. */
export function takeBackByKey(event: KeyboardEvent, history: EditHistory): void {
  // In a layout with no Latin letters, the key's place counts.
  const isZ = /^[a-z]$/i.test(event.key) ? event.key.toLowerCase() === "z" : event.code === "KeyZ";
  if (!isZ || !(event.ctrlKey || event.metaKey) || event.shiftKey) return;
  if (event.target instanceof Element && event.target.closest("textarea, input, dialog")) return;
  event.preventDefault();
  takeBack(history);
}

function takeBack(history: EditHistory): void {
  const edit = history.last()?.edit;
  flushSync(() => history.takeBack());
  if (edit && "id" in edit) reveal(rowOf(document.body, edit.id));
}
