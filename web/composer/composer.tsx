import type { ReactNode } from "react";
import type { Attachment } from "../../src/session/commands.ts";
import type { Effort } from "../../src/session/effort.ts";
import type { Mode } from "../../src/session/events.ts";
import { AttachedTexts, attachedTexts, detachTexts } from "../host/attached-texts.tsx";
import { t } from "../i18n/index.ts";
import { useAct } from "../state/hooks.ts";
import { act } from "../state/notice.ts";
import { useObservable } from "../state/observable.ts";
import { IconButton } from "../ui/button.tsx";
import { chooseFiles } from "../ui/files.ts";
import { ArrowUpIcon, ClipIcon, StopIcon } from "../ui/icons.ts";
import { Thumbnails } from "./attachments.tsx";
import { focusMessageBox, MESSAGE_BOX_ID, mayTakeFocus, useFocusRescue } from "./focus.ts";
import { MessageBox } from "./message-box.tsx";
import { ModelPicker, ModePicker } from "./pickers.tsx";
import { IMAGE_TYPES, type UnsentMessage, withBytes } from "./unsent.ts";

export interface Message {
  text: string;
  attachments: Attachment[];
}

interface ComposerProps {
  unsent: UnsentMessage;
  placeholder: string;
  mode: Mode;
  model: string | undefined;
  effort: Effort | undefined;
  onMode(mode: Mode): void;
  onModel(model: string): void;
  onEffort(effort: Effort): void;
  onSend(message: Message): Promise<void>;
  /** Given while a run is under way. */
  onStop?: () => Promise<void>;
}

export function Composer({ unsent, placeholder, mode, model, effort, ...on }: ComposerProps): ReactNode {
  useFocusRescue();
  const text = useObservable(unsent.text);
  const images = useObservable(unsent.images);
  const [sending, run] = useAct();
  const texts = useObservable(attachedTexts);
  const isEmpty = !text.trim() && images.length + texts.length === 0;

  const attach = (files: Iterable<File>): void => void act(() => unsent.attach([...files]));
  // The text is cleared only once the server has it. Anything typed in the meantime is kept.
  const send = async (): Promise<void> => {
    await on.onSend({ text: text.trim(), attachments: [...texts, ...(await Promise.all(images.map(withBytes)))] });
    if (unsent.text.get().startsWith(text)) unsent.text.set(unsent.text.get().slice(text.length));
    unsent.detach(...images);
    detachTexts(...texts);
  };
  const submit = (): void => {
    if (!isEmpty) void run(send);
    focusMessageBox();
  };

  return (
    <section
      className="composer"
      aria-label={t.composer.form}
      onDragOver={(event) => event.dataTransfer.types.includes("Files") && event.preventDefault()}
      onDrop={(event) => {
        if (event.dataTransfer.files.length === 0) return;
        event.preventDefault();
        attach(event.dataTransfer.files);
      }}
    >
      <AttachedTexts />
      <Thumbnails unsent={unsent} />
      <MessageBox
        id={MESSAGE_BOX_ID}
        aria-label={t.composer.label}
        autoFocus={mayTakeFocus()}
        unsent={unsent.text}
        placeholder={placeholder}
        onEnter={submit}
        onPaste={(event) => {
          // Office programs put a picture of the copied text beside the text itself.
          if (event.clipboardData.files.length === 0 || event.clipboardData.types.includes("text/rtf")) return;
          event.preventDefault();
          attach(event.clipboardData.files);
        }}
      />
      <div className="composer-bar">
        <ModePicker mode={mode} onChange={on.onMode} />
        <ModelPicker model={model} effort={effort} onChange={on.onModel} onEffort={on.onEffort} />
        <span className="spacer" />
        <IconButton
          icon={ClipIcon}
          label={t.composer.attach}
          onClick={() => void chooseFiles(IMAGE_TYPES.join(), true).then(attach)}
        />
        {on.onStop && (
          <IconButton className="round stop" look="plain" icon={StopIcon} label={t.composer.stop} action={on.onStop} />
        )}
        <IconButton
          className="round"
          look="primary"
          icon={ArrowUpIcon}
          label={t.composer.send}
          off={isEmpty || sending}
          onClick={submit}
        />
      </div>
    </section>
  );
}
