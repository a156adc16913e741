import type { ReactNode } from "react";
import { Transcript } from "../conversation/transcript.tsx";
import { PlanPanel } from "../plan/plan-panel.tsx";
import { planInPane } from "../state/layout.ts";
import { useObservable } from "../state/observable.ts";
import type { SessionData } from "../state/session-data.ts";
import { NoticeBar } from "./notice-bar.tsx";

interface SessionLayoutProps {
  data: SessionData;
  /** Takes the side pane, as a flex column of full height. Meanwhile the plan is listed above the input box. */
  pane?: ReactNode;
  composer: ReactNode;
}

/** The conversation, the plan and the input box. Where there is no room beside them, the side pane lies between. */
export function SessionLayout({ data, pane, composer }: SessionLayoutProps): ReactNode {
  const { view } = data;
  const inPane = useObservable(planInPane) && !pane;
  const plan = view.plan && <PlanPanel saved={view.plan} view={view} inPane={inPane} />;
  const side = inPane ? plan : pane;
  return (
    <>
      <Transcript data={data} />
      {side && <div className="side-pane">{side}</div>}
      <div className="column dock">
        <NoticeBar />
        {!inPane && plan}
        {composer}
      </div>
    </>
  );
}
