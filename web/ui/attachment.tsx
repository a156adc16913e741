import { type ReactNode, useCallback, useState } from "react";
import type { Attachment } from "../../src/session/commands.ts";
import { visibleLine } from "../../src/text/display.ts";
import { t } from "../i18n/index.ts";
import { useLoaded } from "../state/hooks.ts";
import { Code } from "./code.tsx";
import { Dialog } from "./dialog.tsx";
import { ClipIcon } from "./icons.ts";

const IMAGE_NAME = /\.(png|jpe?g|jfif|gif|webp)$/i;

/** An image's thumbnail, or a text's name. Either opens what is attached. Memoize `load`. */
export function AttachmentButton({ name, load }: { name: string; load(): Promise<Attachment> }): ReactNode {
  const [open, setOpen] = useState(false);
  const wanted = open || IMAGE_NAME.test(name);
  const { value, error } = useLoaded(useCallback(async () => (wanted ? load() : undefined), [wanted, load]));
  const title = visibleLine(name);
  const picture = value?.kind === "image" && <img src={`data:${value.mediaType};base64,${value.data}`} alt={title} />;
  return (
    <>
      <button type="button" className="attachment" title={title} aria-haspopup="dialog" onClick={() => setOpen(true)}>
        {picture || (
          <>
            <ClipIcon /> <span className="one-line">{title}</span>
          </>
        )}
      </button>
      {open && (
        <Dialog wide title={title} onClose={() => setOpen(false)}>
          {value?.kind === "text" ? (
            <Code whole code={value.text} />
          ) : (
            picture || <p className="hint">{error ?? t.loading}</p>
          )}
        </Dialog>
      )}
    </>
  );
}
