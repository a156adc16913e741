import type { ReactNode } from "react";
import { Transcript } from "../conversation/transcript.tsx";
import { PlanPanel } from "../plan/plan-panel.tsx";
import { planInPane } from "../state/layout.ts";
import { useObservable } from "../state/observable.ts";
import type { SessionData } from "../state/session-data.ts";
import { NoticeBar } from "./notice-bar.tsx";

interface SessionLayoutProps {
  data: SessionData;
  composer: ReactNode;
}

/** The conversation, the plan and the input box. Where there is no room beside them, the side pane lies between. */
export function SessionLayout({ data, composer }: SessionLayoutProps): ReactNode {
  const { view } = data;
  const inPane = useObservable(planInPane);
  const plan = view.plan && <PlanPanel saved={view.plan} view={view} inPane={inPane} />;
  return (
    <>
      <Transcript data={data} />
      {inPane && plan && <div className="side-pane">{plan}</div>}
      <div className="column dock">
        <NoticeBar />
        {!inPane && plan}
        {composer}
      </div>
    </>
  );
}
