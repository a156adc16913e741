import { type ReactNode, useLayoutEffect, useRef, useState } from "react";
import { t } from "../i18n/index.ts";
import { TextArea } from "../ui/fields.tsx";
import { useCommandPicker } from "./command-picker.tsx";
import { HAS_KEYBOARD, MESSAGE_BOX_ID, useFocusRescue } from "./focus.ts";
import { completeMention, mentionAt } from "./mention.ts";
import { useMentionPicker } from "./mention-picker.tsx";

interface MessageBoxProps {
  text: string;
  placeholder: string;
  onChange(text: string): void;
  onEnter(): void;
  onFiles(files: File[]): void;
}

export function MessageBox({ text, placeholder, onChange, onEnter, onFiles }: MessageBoxProps): ReactNode {
  useFocusRescue();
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
    if (!mention) return;
    const completed = completeMention(text, mention, path);
    caretToSet.current = completed.caret;
    onChange(completed.text);
    close();
  };
  const pickCommand = (name: string): void => {
    caretToSet.current = name.length + 2;
    onChange(`/${name} ${text.replace(/^\S* ?/, "")}`);
    close();
  };
  const mentions = useMentionPicker(mention?.query, pick, close);
  const command = caret === undefined ? undefined : /^\/([^\s/]*)$/.exec(text.slice(0, caret))?.[1];
  const picker = useCommandPicker(command, pickCommand, close) ?? mentions;

  return (
    <>
      {picker.list}
      <TextArea
        {...picker.inputProps}
        ref={input}
        id={MESSAGE_BOX_ID}
        aria-label={t.composer.label}
        aria-autocomplete="list"
        autoFocus={HAS_KEYBOARD}
        placeholder={placeholder}
        value={text}
        onEnter={onEnter}
        onBlur={close}
        onSelect={({ currentTarget }) => setCaret((last) => last && currentTarget.selectionStart)}
        onChange={({ target }) => {
          setCaret(target.selectionStart);
          onChange(target.value);
        }}
        onPaste={(event) => {
          // Office programs put a picture of the copied text beside the text itself.
          if (event.clipboardData.files.length === 0 || event.clipboardData.types.includes("text/rtf")) return;
          event.preventDefault();
          onFiles([...event.clipboardData.files]);
        }}
      />
    </>
  );
}
