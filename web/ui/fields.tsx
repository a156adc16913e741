import { type ComponentProps, type KeyboardEvent, type ReactNode, useId, useState } from "react";
import { fromMarks, toMarks } from "../../src/text/display.ts";

interface TextAreaProps extends ComponentProps<"textarea"> {
  value: string;
  /** Enter calls this, and Shift+Enter starts a new line. */
  onEnter?: () => void;
}

/** Grows with its text: an unseen copy of the text gives the wrapper its height. */
export function TextArea({ onEnter, onKeyDown, className = "", ...props }: TextAreaProps): ReactNode {
  const handleKey = (event: KeyboardEvent<HTMLTextAreaElement>): void => {
    // While an input method is composing, Enter belongs to it and must not submit.
    if (event.nativeEvent.isComposing) return;
    onKeyDown?.(event);
    if (!onEnter || event.defaultPrevented || event.key !== "Enter" || event.shiftKey) return;
    event.preventDefault();
    onEnter();
  };
  return (
    <div className={`textarea ${className}`} data-text={props.value.slice(0, 5000)}>
      <textarea rows={1} dir="auto" {...props} onKeyDown={handleKey} />
    </div>
  );
}

interface FieldProps extends Pick<TextAreaProps, "placeholder" | "autoFocus" | "onEnter"> {
  label: string;
  value: string;
  code?: boolean;
  className?: string;
  /** Where `autoFocus` puts the caret, if not at the end. */
  caret?: number;
  /** The `value` that comes back is tidied, so while the field has the focus it shows what was typed instead. */
  tidied?: boolean;
  onChange(text: string): void;
}

export function Field({
  label,
  value,
  code,
  className = "",
  caret,
  tidied = true,
  onChange,
  ...props
}: FieldProps): ReactNode {
  const [typed, setTyped] = useState<string>();
  // As in a plan file, a hidden character is edited as its mark.
  const shown = tidied ? toMarks(value, code ? "code" : "prose") : value;
  const id = useId();
  return (
    <div className={`field ${className}`}>
      <label htmlFor={id}>{label}</label>
      <TextArea
        {...props}
        id={id}
        className={code ? "mono" : ""}
        spellCheck={!code}
        value={typed ?? shown}
        onFocus={({ target }) =>
          props.autoFocus && target.setSelectionRange(caret ?? shown.length, caret ?? shown.length)
        }
        onBlur={() => setTyped(undefined)}
        onChange={({ target }) => {
          if (tidied) setTyped(target.value);
          onChange(tidied ? fromMarks(target.value) : target.value);
        }}
      />
    </div>
  );
}

interface ListFieldProps extends Omit<FieldProps, "value" | "onChange" | "code"> {
  value: string[] | undefined;
  onChange(list: string[]): void;
}

/** One entry a line, since paths, globs and commands can all hold commas. */
export function ListField({ value = [], onChange, ...props }: ListFieldProps): ReactNode {
  const entries = (text: string): string[] => text.split("\n").flatMap((line) => line.trim() || []);
  return <Field {...props} code value={value.join("\n")} onChange={(text) => onChange(entries(text))} />;
}
