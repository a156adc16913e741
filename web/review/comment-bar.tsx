import { type ReactNode, use } from "react";
import type { Mode } from "../../src/session/events.ts";
import type { SessionView } from "../../src/session/view.ts";
import { t } from "../i18n/index.ts";
import { useAct } from "../state/hooks.ts";
import { useObservable } from "../state/observable.ts";
import { useSession } from "../state/session.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { Literal } from "../ui/code.tsx";
import { Fold } from "../ui/fold.tsx";
import { BotIcon, CommentIcon, ListIcon, TrashIcon } from "../ui/icons.ts";
import { Comments } from "./commented-lines.tsx";
import { keyOf, type LineComment, messageOf, placeOf, writtenOf } from "./comments.ts";
import { openPlace } from "./open.ts";

/** The comments that wait, wherever their lines are, and the ways to send them. */
export function CommentBar({ view, onSent }: { view: SessionView; onSent(): void }): ReactNode {
  const session = useSession();
  const comments = use(Comments);
  const written = writtenOf(useObservable(comments));
  const [sending, run] = useAct();
  if (written.length === 0) return null;

  const remove = (...gone: LineComment[]): void => comments.set(comments.get().filter((one) => !gone.includes(one)));
  const send = (mode?: Mode): void =>
    void run(async () => {
      await session.proceed({ type: "message", mode, ...messageOf(written, t.review.messageHeading) });
      remove(...written);
      onSent();
    });
  const working = view.running && !view.verifying;
  // A message would be taken for the answer.
  const asked = view.requests.some(({ kind }) => kind === "question");
  // In Agent mode a message sets an unfinished plan going, which a comment must not do.
  const canFix = !view.plan || view.plan.status === "completed";
  const off = asked || sending;
  const summary = (
    <>
      <CommentIcon /> {t.review.comments(written.length)}
    </>
  );
  return (
    <footer className="comment-bar">
      <Fold summary={summary}>
        <ul>
          {written.map((comment) => (
            <li key={keyOf(comment)}>
              <p className="as-typed" dir="auto">
                <button type="button" onClick={() => openPlace(session.id, { step: comment.step, path: comment.path })}>
                  <Literal>{placeOf(comment)}</Literal>
                </button>{" "}
                {comment.text}
              </p>
              <IconButton icon={TrashIcon} label={t.review.deleteComment} onClick={() => remove(comment)} />
            </li>
          ))}
        </ul>
      </Fold>
      {asked && <p className="hint">{t.review.answerFirst}</p>}
      {working ? (
        <Button look="primary" off={off} onClick={() => send()}>
          {t.review.send}
        </Button>
      ) : (
        <Button
          look={canFix ? "plain" : "primary"}
          icon={ListIcon}
          title={t.review.toPlanHint}
          off={off}
          onClick={() => send("plan")}
        >
          {t.review.sendToPlan}
        </Button>
      )}
      {!working && canFix && (
        <Button look="primary" icon={BotIcon} title={t.review.toFixHint} off={off} onClick={() => send("agent")}>
          {t.review.sendToFix}
        </Button>
      )}
    </footer>
  );
}
