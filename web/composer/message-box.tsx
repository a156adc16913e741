import { type ComponentProps, type ReactNode, useLayoutEffect, useRef, useState } from "react";
import { useAct } from "../state/hooks.ts";
import { type Observable, useObservable } from "../state/observable.ts";
import { TextArea } from "../ui/fields.tsx";
import { useCommandPicker } from "./command-picker.tsx";
import { completeMention, mentionAt } from "./mention.ts";
import { useMentionPicker } from "./mention-picker.tsx";

interface MessageBoxProps extends ComponentProps<"textarea"> {
  unsent: Observable<string>;
  onEnter(): void;
}

/** A text box that completes `@` and `/`. Its list lies above the nearest positioned element. */
export function MessageBox({ unsent, onEnter, ...props }: MessageBoxProps): ReactNode {
  const text = useObservable(unsent);
  const [searching, run] = useAct();
  const input = useRef<HTMLTextAreaElement>(null);
  /** Set only by typing, so that a picker which was closed stays closed until the next key. */
  const [caret, setCaret] = useState<number>();
  const caretToSet = useRef<number>(text.length);
  useLayoutEffect(() => {
    if (caretToSet.current >= 0) input.current?.setSelectionRange(caretToSet.current, caretToSet.current);
    caretToSet.current = -1;
  });

  const mention = caret === undefined ? undefined : mentionAt(text, caret);
  const close = (): void => setCaret(undefined);
  const pick = (path: string): void => {
    const now = unsent.get();
    if (!mention || !now.startsWith(text.slice(0, mention.end))) return;
    const completed = completeMention(now, mention, path);
    // The caret stays after whatever was typed since the key was pressed.
    caretToSet.current = now === text ? completed.caret : completed.text.length - (text.length - mention.end);
    unsent.set(completed.text);
    close();
  };
  const pickLater = (search: Promise<string | undefined>, key: string): void => {
    const found = search.catch(() => undefined);
    void run(async () => {
      const path = await found;
      if (path !== undefined) pick(path);
      else if (key === "Enter" && unsent.get() === text) onEnter();
    });
  };
  const pickCommand = (name: string): void => {
    caretToSet.current = name.length + 2;
    unsent.set(`/${name} ${text.replace(/^\S* ?/, "")}`);
    close();
  };
  const mentions = useMentionPicker(mention?.query, { pick, pickLater, close });
  const command = caret === undefined ? undefined : /^\/([^\s/]*)$/.exec(text.slice(0, caret))?.[1];
  const picker = useCommandPicker(command, pickCommand, close) ?? mentions;

  return (
    <>
      {picker.list}
      <TextArea
        {...props}
        {...picker.inputProps}
        ref={input}
        aria-autocomplete="list"
        value={text}
        onEnter={() => searching || onEnter()}
        onBlur={close}
        onSelect={({ currentTarget }) => setCaret((last) => last && currentTarget.selectionStart)}
        onChange={({ target }) => {
          setCaret(target.selectionStart);
          unsent.set(target.value);
        }}
      />
    </>
  );
}
