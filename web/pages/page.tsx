import { createContext, type ReactNode, use } from "react";
import { connection } from "../client/request.ts";
import { host } from "../host/host.ts";
import { t } from "../i18n/index.ts";
import { useObservable } from "../state/observable.ts";
import { hrefOf, route } from "../state/route.ts";
import { IconButton } from "../ui/button.tsx";
import { MenuIcon, OfflineIcon, TourIcon } from "../ui/icons.ts";

export const OpenSidebar = createContext<() => void>(() => {});

interface PageProps {
  title: string;
  /** Marks the browser's tab, for a user who is looking at another. */
  needsYou?: boolean;
  aside?: ReactNode;
  children?: ReactNode;
}

export function Page({ title, needsYou, aside, children }: PageProps): ReactNode {
  const offline = useObservable(connection) === "offline";
  const { tour } = useObservable(route);
  return (
    <main className="page">
      <title>{`${needsYou ? "● " : ""}${title} · Waymark`}</title>
      <header className="top-bar">
        <IconButton className="open-sidebar" icon={MenuIcon} label={t.sidebar.open} onClick={use(OpenSidebar)} />
        <h1 className="one-line" dir="auto">
          {title}
        </h1>
        {aside}
      </header>
      {tour && (
        <p className="banner">
          <TourIcon />
          <span>
            {t.tour.banner} <a href={hrefOf({ page: "new" }, false)}>{t.tour.leave}</a>
          </span>
        </p>
      )}
      <div role="status">
        {offline && (
          <p className="banner warning">
            <OfflineIcon /> {host ? t.editor.stopped : t.connection.lost}
          </p>
        )}
      </div>
      {children}
    </main>
  );
}
