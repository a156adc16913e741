import { type MouseEvent, type ReactNode, useState } from "react";
import { isFinished, type Plan, type Step } from "../../../src/plan/plan.ts";
import { t } from "../../i18n/index.ts";
import { useAct, useUnsent } from "../../state/hooks.ts";
import { useObservable } from "../../state/observable.ts";
import { useSession } from "../../state/session.ts";
import { Button, IconButton, ignoreSecondClick } from "../../ui/button.tsx";
import { TextArea } from "../../ui/fields.tsx";
import * as icons from "../../ui/icons.ts";
import { Menu, MenuItem, MenuSeparator } from "../../ui/menu.tsx";
import type { StepAbilities } from "./abilities.ts";
import type { ListActions } from "./use-list-actions.ts";

interface ToolbarProps extends StepAbilities {
  step: Step;
  list: ListActions;
  onComment(): void;
}

/** The buttons are short cuts for a mouse. The menu has everything, for keys, touch and narrow screens. */
export function StepToolbar(props: ToolbarProps): ReactNode {
  const { step, editable, movable, canMoveUp, canMoveDown, canDelete, list, onComment } = props;
  const { id } = step;
  const session = useSession();
  const [seen, setSeen] = useState<Plan>();
  if (isFinished(step) && !movable) return null;
  const shift = (by: -1 | 1) => (event: MouseEvent<HTMLElement>) =>
    list.shift(id, by, event.detail > 0 ? event.currentTarget : undefined);
  return (
    <div className="step-toolbar">
      {step.status === "pending" && (
        <>
          <span className="arrows">
            <IconButton tabIndex={-1} icon={icons.ArrowUpIcon} label={t.step.up} off={!canMoveUp} onClick={shift(-1)} />
            <IconButton
              tabIndex={-1}
              icon={icons.ArrowDownIcon}
              label={t.step.down}
              off={!canMoveDown}
              onClick={shift(1)}
            />
          </span>
          <IconButton tabIndex={-1} icon={icons.CommentIcon} label={t.step.comment} onClick={onComment} />
          <IconButton
            tabIndex={-1}
            icon={icons.TrashIcon}
            label={t.step.delete}
            off={!canDelete}
            onClickCapture={ignoreSecondClick}
            onClick={() => list.remove(id)}
          />
        </>
      )}
      <Menu
        onOpen={() => setSeen(session.data.get().view.plan)}
        trigger={<IconButton className="more" icon={icons.EllipsisIcon} label={t.step.more} />}
      >
        {editable && <MenuItem icon={icons.EditIcon} label={t.step.edit} action={() => list.edit(id)} />}
        <MenuItem icon={icons.CommentIcon} label={t.step.comment} action={onComment} />
        {step.status === "pending" && (
          <MenuItem icon={icons.PlusIcon} label={t.step.addBelow} action={() => list.addBelow(id)} />
        )}
        {canMoveUp && <MenuItem icon={icons.ArrowUpIcon} label={t.step.up} action={() => list.shift(id, -1)} />}
        {canMoveDown && <MenuItem icon={icons.ArrowDownIcon} label={t.step.down} action={() => list.shift(id, 1)} />}
        <MenuSeparator />
        {!isFinished(step) && (
          <>
            <MenuItem icon={icons.FlagIcon} label={t.step.runUpTo} action={() => session.start({ seen, until: id })} />
            <MenuItem
              icon={icons.SkipIcon}
              label={t.step.skip}
              action={() => session.proceed({ type: "skip", step: id })}
            />
          </>
        )}
        {canDelete && <MenuItem danger icon={icons.TrashIcon} label={t.step.delete} action={() => list.remove(id)} />}
      </Menu>
    </div>
  );
}

export function Recovery(props: StepAbilities & { step: Step; list: ListActions }): ReactNode {
  const { id: step, status } = props.step;
  const session = useSession();
  return (
    <div className="step-buttons">
      {props.canRetry && (
        <Button icon={icons.RetryIcon} action={() => session.proceed({ type: "retry", step })}>
          {status === "failed" ? t.step.retry : t.proof.doAgain}
        </Button>
      )}
      {props.editable && (
        <Button icon={icons.EditIcon} onClick={() => props.list.edit(step)}>
          {t.step.edit}
        </Button>
      )}
      {status === "failed" && (
        <Button icon={icons.SkipIcon} action={() => session.proceed({ type: "skip", step })}>
          {t.step.skip}
        </Button>
      )}
      {props.canUndo && (
        <Button icon={icons.UndoIcon} action={() => session.send({ type: "undo", step })}>
          {t.step.undo}
        </Button>
      )}
    </div>
  );
}

export function CommentBox({ step, onClose }: { step: string; onClose(): void }): ReactNode {
  const session = useSession();
  const unsent = useUnsent(`${session.id}:${step}`);
  const text = useObservable(unsent);
  const [, run] = useAct();
  const send = async (): Promise<void> => {
    await session.send({ type: "message", text: text.trim(), step });
    unsent.set("");
    onClose();
  };
  const submit = (): void => {
    if (text.trim()) void run(send);
  };
  return (
    <div className="comment-box">
      <TextArea
        autoFocus
        aria-label={t.step.comment}
        placeholder={t.step.commentHint}
        value={text}
        onChange={(event) => unsent.set(event.target.value)}
        onKeyDown={(event) => event.key === "Escape" && onClose()}
        onEnter={submit}
      />
      <Button onClick={onClose}>{t.cancel}</Button>
      <Button look="primary" off={!text.trim()} onClick={submit}>
        {t.composer.send}
      </Button>
    </div>
  );
}
