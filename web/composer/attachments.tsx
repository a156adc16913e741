import { type ReactNode, useCallback } from "react";
import { t } from "../i18n/index.ts";
import { useObservable } from "../state/observable.ts";
import { AttachmentButton } from "../ui/attachment.tsx";
import { IconButton } from "../ui/button.tsx";
import { CloseIcon } from "../ui/icons.ts";
import { type UnsentImage, type UnsentMessage, withBytes } from "./unsent.ts";

export function Thumbnails({ unsent }: { unsent: UnsentMessage }): ReactNode {
  const images = useObservable(unsent.images);
  if (images.length === 0) return null;
  return (
    <ul className="thumbnails" aria-label={t.composer.attached}>
      {images.map((image) => (
        <Thumbnail key={image.key} image={image} onRemove={() => unsent.detach(image)} />
      ))}
    </ul>
  );
}

function Thumbnail({ image, onRemove }: { image: UnsentImage; onRemove(): void }): ReactNode {
  const load = useCallback(() => withBytes(image), [image]);
  return (
    <li>
      <AttachmentButton name={image.name} load={load} />
      <IconButton look="plain" icon={CloseIcon} label={t.composer.remove(image.name)} onClick={onRemove} />
    </li>
  );
}
