import type { ReactNode } from "react";
import type { Attachment } from "../../src/session/commands.ts";
import { t } from "../i18n/index.ts";
import { observable, useObservable } from "../state/observable.ts";
import { IconButton } from "../ui/button.tsx";
import { Literal } from "../ui/code.tsx";
import { CloseIcon } from "../ui/icons.ts";

/** The files and selections that the editor has attached to the next message. */
export const attachedTexts = observable<Attachment[]>([]);

export function detachTexts(...gone: Attachment[]): void {
  attachedTexts.set(attachedTexts.get().filter((text) => !gone.includes(text)));
}

export function AttachedTexts(): ReactNode {
  const texts = useObservable(attachedTexts);
  if (texts.length === 0) return null;
  return (
    <ul className="attached-texts">
      {texts.map((text) => (
        <li key={text.name}>
          <Literal>{text.name}</Literal>
          <IconButton icon={CloseIcon} label={t.composer.remove(text.name)} onClick={() => detachTexts(text)} />
        </li>
      ))}
    </ul>
  );
}
