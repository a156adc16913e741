import type { ReactNode } from "react";
import { t } from "../i18n/index.ts";
import { useObservable } from "../state/observable.ts";
import { useSession } from "../state/session.ts";
import { Button, ignoreSecondClick } from "../ui/button.tsx";
import { RedoIcon, UndoIcon } from "../ui/icons.ts";

/** Undo or Redo, of a step or of the latest work. It is off during a run, which would refuse both. */
export function Reverse({ type, step }: { type: "undo" | "redo"; step?: string }): ReactNode {
  const session = useSession();
  const { running } = useObservable(session.data).view;
  return (
    <Button
      icon={type === "redo" ? RedoIcon : UndoIcon}
      off={running}
      title={running ? t.review.pauseFirst : undefined}
      onClickCapture={ignoreSecondClick}
      action={() => session.send({ type, step })}
    >
      {t.step[type]}
    </Button>
  );
}
