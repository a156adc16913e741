import { type ReactNode, useEffect, useRef, useState } from "react";
import * as z from "zod";
import type { Outcome } from "../../src/session/events.ts";
import type { SessionSummary } from "../../src/session/summary.ts";
import { visibleLine } from "../../src/text/display.ts";
import { t } from "../i18n/index.ts";
import { REFRESH_MS } from "../state/hooks.ts";
import { keptObservable, useObservable } from "../state/observable.ts";
import { useProject } from "../state/project.ts";
import { navigate, route } from "../state/route.ts";
import { BellIcon } from "../ui/icons.ts";
import { stoppedSince } from "./due.ts";
import { announceFront, isAnyTabInFront } from "./front.ts";

const NONE: SessionSummary[] = [];

const wanted = keptObservable("notices", z.boolean(), false);

/** The switch for the browser's notices, which also gives them. */
export function Notices({ sessions }: { sessions: SessionSummary[] | undefined }): ReactNode {
  return "Notification" in globalThis && navigator.locks ? <NoticeSwitch sessions={sessions ?? NONE} /> : null;
}

function NoticeSwitch({ sessions }: { sessions: SessionSummary[] }): ReactNode {
  const [answer, setAnswer] = useState<NotificationPermission>();
  const on = useObservable(wanted) && Notification.permission === "granted";
  useNotices(sessions, on);
  const toggle = async (): Promise<void> => {
    const given = on ? undefined : await Notification.requestPermission();
    setAnswer(given);
    wanted.set(given === "granted");
  };
  return (
    <div className="notices">
      <button
        type="button"
        role="switch"
        className="nav-link"
        aria-checked={on}
        title={t.notices.hint}
        onClick={() => void toggle()}
      >
        <BellIcon /> {t.notices.label} <span className="switch" />
      </button>
      <p role="status" className="hint">
        {answer === "denied" && t.notices.blocked}
      </p>
    </div>
  );
}

function useNotices(sessions: SessionSummary[], on: boolean): void {
  const { reloadSessions } = useProject();
  const seen = useRef(sessions);
  useEffect(() => {
    const stopped = stoppedSince(seen.current, sessions);
    seen.current = sessions;
    if (on) for (const [session, outcome] of stopped) void notify(session, outcome);
  }, [sessions, on]);
  useEffect(announceFront, []);
  // A page in view refreshes the list anyway.
  const watching = on && sessions.some(({ running }) => running);
  useEffect(() => {
    const timer = watching ? setInterval(() => document.hidden && reloadSessions(), REFRESH_MS) : undefined;
    return () => clearInterval(timer);
  }, [watching, reloadSessions]);
}

async function notify({ id, title, updated }: SessionSummary, outcome: Outcome): Promise<void> {
  const { tour } = route.get();
  if (await isAnyTabInFront()) return;
  // With the same tag, the notices of several tabs are one.
  const options = { body: t.notices.says[outcome], tag: `${id} ${updated}`, icon: "/icon.svg" };
  const shown = new Notification(visibleLine(title) || t.sidebar.untitled, options);
  shown.onclick = () => {
    focus();
    navigate({ page: "session", id }, tour);
    shown.close();
  };
}
