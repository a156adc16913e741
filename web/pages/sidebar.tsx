import { type ReactNode, useEffect, useRef, useState } from "react";
import type { SessionSummary } from "../../src/session/summary.ts";
import { UnsentMessage } from "../composer/unsent.ts";
import { host } from "../host/host.ts";
import { formatAge, t } from "../i18n/index.ts";
import { Notices } from "../notices/notices.tsx";
import type { Loaded } from "../state/hooks.ts";
import { useProject } from "../state/project.ts";
import { hrefOf, navigate, type Route } from "../state/route.ts";
import { IconButton } from "../ui/button.tsx";
import { AskText, ConfirmDelete } from "../ui/dialog.tsx";
import * as icons from "../ui/icons.ts";
import { LOGO } from "../ui/logo.ts";
import { Menu, MenuItem } from "../ui/menu.tsx";
import { useSearchedList } from "./searched-list.tsx";

interface SidebarProps {
  at: Route;
  sessions: Loaded<SessionSummary[]>;
  /** Whether it is open as a drawer. */
  drawer: boolean;
  onClose(): void;
}

export function Sidebar({ at, sessions, drawer, onClose }: SidebarProps): ReactNode {
  const folder = useProject().details?.project;
  const { search, shown, more } = useSearchedList(sessions.value ?? [], t.sidebar.search, (session) => session.title);
  const element = useRef<HTMLElement>(null);
  useEffect(() => {
    if (!drawer) return;
    const opener = document.activeElement;
    element.current?.querySelector("a")?.focus();
    return () => (opener instanceof HTMLElement ? opener.focus() : undefined);
  }, [drawer]);

  return (
    <>
      {drawer && <button type="button" className="backdrop" tabIndex={-1} aria-label={t.close} onClick={onClose} />}
      <nav
        ref={element}
        className={drawer ? "sidebar drawer" : "sidebar"}
        aria-label={t.sidebar.sessions}
        onKeyDown={(event) => event.key === "Escape" && !event.defaultPrevented && onClose()}
        onClick={({ target }) => target instanceof Element && target.closest("a") && onClose()}
      >
        <div className="brand">
          <img src={LOGO} alt="" />
          <strong>Waymark</strong>
          <span className="one-line" title={folder}>
            {folder?.split("/").at(-1)}
          </span>
        </div>
        <a className="nav-link" href={hrefOf({ page: "new" })} aria-current={at.page === "new" ? "page" : undefined}>
          <icons.NewSessionIcon /> {t.sidebar.new}
        </a>
        <a
          className="nav-link"
          href={hrefOf({ page: "rules" })}
          aria-current={at.page === "rules" ? "page" : undefined}
        >
          <icons.BookIcon /> {t.rules.title}
        </a>
        <p className="nav-heading">{t.sidebar.sessions}</p>
        {search}
        <div className="sessions">
          {sessions.value?.length === 0 && <p className="hint">{t.sidebar.empty}</p>}
          <ul>
            {shown.map((session) => (
              <SessionRow key={session.id} session={session} current={at.page === "session" && at.id === session.id} />
            ))}
          </ul>
          {more}
        </div>
        {/* An editor gives its pages no notices, and has the status bar for that. */}
        {!host && <Notices sessions={sessions.value} />}
      </nav>
    </>
  );
}

function SessionRow({ session, current }: { session: SessionSummary; current: boolean }): ReactNode {
  const { api, reloadSessions } = useProject();
  const [dialog, setDialog] = useState<"rename" | "delete">();
  const { id, running, waiting, updated } = session;
  const title = session.title || t.sidebar.untitled;
  const close = (): void => setDialog(undefined);
  const rename = (title: string): Promise<void> => api.send(id, { type: "rename", title }).then(reloadSessions);
  const remove = async (): Promise<void> => {
    await api.deleteSession(id);
    new UnsentMessage(id).discard();
    reloadSessions();
    if (current) navigate({ page: "new" });
  };
  return (
    <li>
      <a className="session-link" href={hrefOf({ page: "session", id })} aria-current={current ? "page" : undefined}>
        <span className="one-line" dir="auto">
          {title}
        </span>
        <small>
          {waiting ? <icons.QuestionIcon /> : running && <icons.SpinnerIcon className="spin" />}
          <span className="one-line">{stateOf(session)}</span>
          <time dateTime={new Date(updated).toISOString()}>{formatAge(updated)}</time>
        </small>
      </a>
      <Menu trigger={<IconButton icon={icons.EllipsisIcon} label={t.sidebar.more(title)} />}>
        <MenuItem icon={icons.EditIcon} label={t.sidebar.rename} action={() => setDialog("rename")} />
        <MenuItem danger icon={icons.TrashIcon} label={t.delete} action={() => setDialog("delete")} />
      </Menu>
      {dialog === "rename" && (
        <AskText title={t.sidebar.renameTitle} label={t.plan.title} initial={title} action={rename} onClose={close} />
      )}
      {dialog === "delete" && (
        <ConfirmDelete title={t.sidebar.deleteTitle} action={remove} onClose={close}>
          {t.sidebar.deleteText(title)}
        </ConfirmDelete>
      )}
    </li>
  );
}

function stateOf({ plan, mode, waiting }: SessionSummary): string {
  if (waiting) return t.sidebar.waiting;
  if (!plan) return t.modes[mode].label;
  if (plan.status === "ready") return `${t.planStatus.ready} · ${t.plan.steps(plan.steps)}`;
  return plan.status === "completed"
    ? t.planStatus.completed
    : `${t.planStatus[plan.status]} · ${t.plan.progress(plan.finished, plan.steps)}`;
}
