import { del, get, set } from "idb-keyval";
import { useState } from "react";
import * as z from "zod";
import { type Attachment, attachmentSchema } from "../../src/session/commands.ts";
import { messageOf } from "../../src/text/errors.ts";
import { t } from "../i18n/index.ts";
import { unsentText } from "../state/hooks.ts";
import { keptObservable, type Observable } from "../state/observable.ts";

const MAX_IMAGE_MB = 10;

const imageSchema = attachmentSchema.options[1].omit({ data: true }).extend({ key: z.string() });

export const IMAGE_TYPES = imageSchema.shape.mediaType.options;

export type Image = Extract<Attachment, { kind: "image" }>;
/** Its bytes are too large for local storage, so they are kept in IndexedDB under `key`. */
export type UnsentImage = z.infer<typeof imageSchema>;

/** For a browser whose storage is off or full. */
const inMemory = new Map<string, string>();

/** A message that is being written. It survives a reload, and shows in other tabs. */
export class UnsentMessage {
  readonly text: Observable<string>;
  readonly images: Observable<UnsentImage[]>;

  constructor(name: string) {
    this.text = unsentText(name);
    this.images = keptObservable(`images:${name}`, z.array(imageSchema), []);
  }

  /** Attaches every image among the files, and then throws if any other was left out. */
  async attach(files: File[]): Promise<void> {
    const results = await Promise.allSettled(files.map(keep));
    this.images.set([...this.images.get(), ...results.flatMap((one) => (one.status === "fulfilled" ? one.value : []))]);
    const refusals = results.flatMap((one) => (one.status === "rejected" ? messageOf(one.reason) : []));
    if (refusals.length > 0) throw new Error(refusals.join("\n"));
  }

  detach(...gone: UnsentImage[]): void {
    const keys = gone.map(({ key }) => key);
    this.images.set(this.images.get().filter(({ key }) => !keys.includes(key)));
    for (const key of keys) if (!inMemory.delete(key)) del(key).catch(() => {});
  }

  discard(): void {
    this.text.set("");
    this.detach(...this.images.get());
  }
}

export function useUnsentMessage(name: string): UnsentMessage {
  return useState(() => new UnsentMessage(name))[0];
}

export async function withBytes({ key, ...image }: UnsentImage): Promise<Image> {
  const data = inMemory.get(key) ?? (await get<string>(key).catch(() => undefined));
  if (data === undefined) throw new Error(t.composer.imageLost(image.name));
  return { ...image, data };
}

async function keep(file: File): Promise<UnsentImage> {
  const mediaType = IMAGE_TYPES.find((type) => type === file.type);
  if (!mediaType) throw new Error(t.composer.notAnImage(file.name));
  if (file.size > MAX_IMAGE_MB * 2 ** 20) throw new Error(t.composer.tooLarge(file.name, MAX_IMAGE_MB));
  const url = await new Promise<string>((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
  const [key, data] = [crypto.randomUUID(), url.slice(url.indexOf(",") + 1)];
  try {
    await set(key, data);
  } catch {
    inMemory.set(key, data);
  }
  return { key, kind: "image", name: file.name, mediaType };
}
