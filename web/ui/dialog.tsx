import { type ReactNode, useId, useLayoutEffect, useRef, useState } from "react";
import { t } from "../i18n/index.ts";
import { act } from "../state/notice.ts";
import { Button, IconButton } from "./button.tsx";
import { CloseIcon } from "./icons.ts";

interface DialogProps {
  title: string;
  onClose(): void;
  children?: ReactNode;
}

/**
 * Open for as long as it is rendered. A `wide` one is for reading, and a `full` one takes the window. Both have a button
 * that closes them.
 */
export function Dialog(props: DialogProps & { wide?: boolean; full?: boolean }): ReactNode {
  const { title, onClose, children, wide, full } = props;
  const element = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useLayoutEffect(() => {
    const dialog = element.current;
    dialog?.showModal();
    dialog?.querySelector("input")?.select();
    return () => dialog?.close();
  }, []);
  return (
    <dialog
      ref={element}
      className={full ? "dialog full" : wide ? "dialog wide" : "dialog"}
      aria-labelledby={titleId}
      closedby="any"
      onClose={onClose}
    >
      <header>
        <h2 id={titleId}>{title}</h2>
        {(wide || full) && <IconButton icon={CloseIcon} label={t.close} onClick={onClose} />}
      </header>
      {wide ? (
        <div className="dialog-body" tabIndex={0}>
          {children}
        </div>
      ) : (
        children
      )}
    </dialog>
  );
}

export function ConfirmDelete({ title, onClose, children, action }: DialogProps & { action(): unknown }): ReactNode {
  const confirm = (): void => {
    onClose();
    void act(action);
  };
  return (
    <Dialog title={title} onClose={onClose}>
      <p>{children}</p>
      <footer>
        <Button onClick={onClose}>{t.cancel}</Button>
        <Button look="danger" onClick={confirm}>
          {t.delete}
        </Button>
      </footer>
    </Dialog>
  );
}

interface AskTextProps extends DialogProps {
  label: string;
  initial: string;
  action(text: string): unknown;
}

export function AskText({ title, onClose, children, label, initial, action }: AskTextProps): ReactNode {
  const [text, setText] = useState(initial);
  return (
    <Dialog title={title} onClose={onClose}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          onClose();
          void act(() => action(text.trim()));
        }}
      >
        <label className="field">
          <span>{label}</span>
          <input value={text} maxLength={200} onChange={(event) => setText(event.target.value)} />
        </label>
        {children && <p>{children}</p>}
        <footer>
          <Button onClick={onClose}>{t.cancel}</Button>
          <Button look="primary" type="submit" off={!text.trim()}>
            {t.save}
          </Button>
        </footer>
      </form>
    </Dialog>
  );
}
