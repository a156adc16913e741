import type { ReactNode } from "react";
import type { ChangedFile } from "../../src/session/events.ts";
import { t } from "../i18n/index.ts";
import { useSession } from "../state/session.ts";
import { Button } from "../ui/button.tsx";
import { Literal } from "../ui/code.tsx";
import { DiffIcon } from "../ui/icons.ts";
import { openPlace } from "./open.ts";

const FILES_NAMED = 8;

export function ReviewStep({ step }: { step: string | undefined }): ReactNode {
  const { id } = useSession();
  return (
    <Button className="review-step" icon={DiffIcon} aria-haspopup="dialog" onClick={() => openPlace(id, { step })}>
      {t.review.open}
    </Button>
  );
}

/** The files that some work changed, each of which opens its diff. */
export function FileLinks({ files, step }: { files: ChangedFile[]; step: string | undefined }): ReactNode {
  const { id } = useSession();
  if (files.length === 0) return null;
  return (
    <ul className="file-links">
      {files.slice(0, FILES_NAMED).map(({ path, change }) => (
        <li key={path}>
          <button type="button" title={t.diff[change]} onClick={() => openPlace(id, { step, path })}>
            <Literal>{path}</Literal>
          </button>
        </li>
      ))}
      {files.length > FILES_NAMED && (
        <li>
          <button type="button" onClick={() => openPlace(id, { step })}>
            {t.review.otherFiles(files.length - FILES_NAMED)}
          </button>
        </li>
      )}
    </ul>
  );
}
