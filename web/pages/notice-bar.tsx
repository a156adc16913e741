import type { ReactNode } from "react";
import { t } from "../i18n/index.ts";
import { ChangeList } from "../plan/change-list.tsx";
import { notice } from "../state/notice.ts";
import { useObservable } from "../state/observable.ts";
import { IconButton } from "../ui/button.tsx";
import { AlertIcon, CloseIcon, WarningIcon } from "../ui/icons.ts";

export function NoticeBar(): ReactNode {
  const shown = useObservable(notice);
  if (!shown) return null;
  return (
    <div className={`notice ${shown.level}`} role="alert">
      {shown.level === "error" ? <AlertIcon /> : <WarningIcon />}
      <div className="notice-text">
        <p className="as-typed">{shown.text}</p>
        {shown.changes && <ChangeList changes={shown.changes} />}
      </div>
      <IconButton icon={CloseIcon} label={t.dismiss} onClick={() => notice.set(undefined)} />
    </div>
  );
}
