import { type ReactNode, useState } from "react";
import type { Attachment } from "../../src/session/commands.ts";
import type { Effort } from "../../src/session/effort.ts";
import type { Mode } from "../../src/session/events.ts";
import { t } from "../i18n/index.ts";
import { useAct } from "../state/hooks.ts";
import { act } from "../state/notice.ts";
import { type Observable, useObservable } from "../state/observable.ts";
import { IconButton } from "../ui/button.tsx";
import { chooseFiles } from "../ui/files.ts";
import { ArrowUpIcon, ClipIcon, StopIcon } from "../ui/icons.ts";
import { IMAGE_TYPES, type Image, readImage, Thumbnails } from "./attachments.tsx";
import { focusMessageBox } from "./focus.ts";
import { MessageBox } from "./message-box.tsx";
import { ModelPicker, ModePicker } from "./pickers.tsx";

export interface Message {
  text: string;
  attachments: Attachment[];
}

interface ComposerProps {
  unsent: Observable<string>;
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
  const text = useObservable(unsent);
  const [images, setImages] = useState<Image[]>([]);
  const [sending, run] = useAct();
  const isEmpty = !text.trim() && images.length === 0;

  const attach = async (files: File[]): Promise<void> => {
    for (const file of files) {
      const image = await readImage(file);
      setImages((last) => [...last, image]);
    }
  };
  const remove = (...gone: Image[]): void => setImages((last) => last.filter((image) => !gone.includes(image)));
  // The text is cleared only once the server has it. Anything typed in the meantime is kept.
  const send = async (): Promise<void> => {
    await on.onSend({ text: text.trim(), attachments: images });
    if (unsent.get().startsWith(text)) unsent.set(unsent.get().slice(text.length));
    remove(...images);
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
        void act(() => attach([...event.dataTransfer.files]));
      }}
    >
      <Thumbnails images={images} remove={remove} />
      <MessageBox
        text={text}
        placeholder={placeholder}
        onChange={unsent.set}
        onEnter={submit}
        onFiles={(files) => void act(() => attach(files))}
      />
      <div className="composer-bar">
        <ModePicker mode={mode} onChange={on.onMode} />
        <ModelPicker model={model} effort={effort} onChange={on.onModel} onEffort={on.onEffort} />
        <span className="spacer" />
        <IconButton
          icon={ClipIcon}
          label={t.composer.attach}
          onClick={() => void act(async () => attach(await chooseFiles(IMAGE_TYPES.join(), true)))}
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
