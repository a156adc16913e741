import { type ReactNode, useEffect, useState } from "react";
import { ownApi, tourApi } from "./client/api.ts";
import { connection } from "./client/request.ts";
import { ConnectDialog } from "./connect/dialog.tsx";
import { t } from "./i18n/index.ts";
import { Blank } from "./pages/blank.tsx";
import { NewPage } from "./pages/new-page.tsx";
import { OpenSidebar } from "./pages/page.tsx";
import { RulesPage } from "./pages/rules-page.tsx";
import { SessionPage } from "./pages/session-page.tsx";
import { Sidebar } from "./pages/sidebar.tsx";
import { useObservable } from "./state/observable.ts";
import { ProjectContext, useOpenProject } from "./state/project.ts";
import { type Route, route } from "./state/route.ts";
import { Boundary } from "./ui/boundary.tsx";
import { AlertIcon, LockIcon } from "./ui/icons.ts";

export function App(): ReactNode {
  const at = useObservable(route);
  const broken = (
    <main className="page">
      <Blank icon={AlertIcon} {...t.connection.broken} />
    </main>
  );
  return (
    <Boundary fallback={broken}>
      <Workspace key={`${at.tour}`} at={at} />
    </Boundary>
  );
}

function Workspace({ at }: { at: Route }): ReactNode {
  const { project, sessions } = useOpenProject(at.tour ? tourApi : ownApi);
  // On a narrow screen the sidebar is a drawer, which going anywhere closes.
  const [drawer, setDrawer] = useState(false);
  useEffect(() => route.subscribe(() => setDrawer(false)), []);

  if (useObservable(connection) === "locked") {
    return (
      <main className="page">
        <Blank icon={LockIcon} {...t.connection.locked} />
      </main>
    );
  }
  return (
    <ProjectContext value={project}>
      <Sidebar at={at} sessions={sessions} drawer={drawer} onClose={() => setDrawer(false)} />
      <OpenSidebar value={() => setDrawer(true)}>
        {at.page === "new" && <NewPage />}
        {at.page === "rules" && <RulesPage />}
        {at.page === "session" && <SessionPage key={at.id} id={at.id} />}
      </OpenSidebar>
      <ConnectDialog />
    </ProjectContext>
  );
}
