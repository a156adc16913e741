import type { ReactNode } from "react";
import { type Attachment, attachmentSchema } from "../../src/session/commands.ts";
import { t } from "../i18n/index.ts";
import { IconButton } from "../ui/button.tsx";
import { CloseIcon } from "../ui/icons.ts";

const MAX_IMAGE_MB = 10;

export const IMAGE_TYPES = attachmentSchema.options[1].shape.mediaType.options;

export type Image = Extract<Attachment, { kind: "image" }> & { key: string };

export async function readImage(file: File): Promise<Image> {
  const mediaType = IMAGE_TYPES.find((type) => type === file.type);
  if (!mediaType) throw new Error(t.composer.notAnImage(file.name));
  if (file.size > MAX_IMAGE_MB * 2 ** 20) throw new Error(t.composer.tooLarge(file.name, MAX_IMAGE_MB));
  const url = await new Promise<string>((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
  return { key: crypto.randomUUID(), kind: "image", name: file.name, mediaType, data: url.slice(url.indexOf(",") + 1) };
}

export function Thumbnails({ images, remove }: { images: Image[]; remove(image: Image): void }): ReactNode {
  if (images.length === 0) return null;
  return (
    <ul className="thumbnails" aria-label={t.composer.attached}>
      {images.map((image) => (
        <li key={image.key}>
          <img src={`data:${image.mediaType};base64,${image.data}`} alt={image.name} />
          <IconButton
            look="plain"
            icon={CloseIcon}
            label={t.composer.remove(image.name)}
            onClick={() => remove(image)}
          />
        </li>
      ))}
    </ul>
  );
}
