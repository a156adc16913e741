import { type ReactNode, useEffect, useState } from "react";
import type { Mode } from "../../src/session/events.ts";
import type { SessionView } from "../../src/session/view.ts";
import { Composer, type Message } from "../composer/composer.tsx";
import { useUnsentMessage } from "../composer/unsent.ts";
import { StepNames } from "../conversation/step-names.tsx";
import { t } from "../i18n/index.ts";
import { Review } from "../review/review.tsx";
import { usePageVisible } from "../state/hooks.ts";
import { act } from "../state/notice.ts";
import { useObservable } from "../state/observable.ts";
import { useProject } from "../state/project.ts";
import { hrefOf } from "../state/route.ts";
import { OpenSession, SessionContext, useSession } from "../state/session.ts";
import { AlertIcon, SearchIcon } from "../ui/icons.ts";
import { SessionUsage } from "../ui/usage.tsx";
import { Blank } from "./blank.tsx";
import { Page } from "./page.tsx";
import { SessionLayout } from "./session-layout.tsx";

export function SessionPage({ id }: { id: string }): ReactNode {
  const { api, reloadSessions } = useProject();
  const [session] = useState(() => new OpenSession(api, id));
  const data = useObservable(session.data);
  const { view, failure, loaded } = data;

  // A browser allows six connections to a server, so hidden tabs hold one only while their run goes on.
  const following = usePageVisible() || view.running;
  useEffect(() => (following ? session.connect() : undefined), [session, following]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: these are what the list of sessions shows
  useEffect(reloadSessions, [view.title, view.running, view.plan, view.requests.length]);

  const title = view.title || t.sidebar.untitled;
  if (failure?.gone || (failure && !loaded)) {
    const why = failure.gone
      ? { icon: SearchIcon, ...t.conversation.gone }
      : { icon: AlertIcon, title, text: failure.message };
    return (
      <Page title={title}>
        <Blank {...why}>
          <a className="button plain" href={hrefOf({ page: "new" })}>
            {t.sidebar.new}
          </a>
        </Blank>
      </Page>
    );
  }
  if (!loaded) return <Page title={t.loading} />;
  return (
    <SessionContext value={session}>
      <StepNames value={data.steps}>
        <Page
          title={title}
          needsYou={view.requests.length > 0}
          aside={
            <>
              <Review />
              <SessionUsage usage={view.usage} context={view.context} />
            </>
          }
        >
          <SessionLayout data={data} composer={<SessionComposer view={view} />} />
        </Page>
      </StepNames>
    </SessionContext>
  );
}

function SessionComposer({ view }: { view: SessionView }): ReactNode {
  const session = useSession();
  /** The chosen mode is shown before the server confirms it, so that the shortcut can be pressed twice in a row. */
  const [chosen, setChosen] = useState<{ mode: Mode }>();
  const mode = chosen?.mode ?? view.mode;
  const changeMode = async (next: Mode): Promise<void> => {
    const choice = { mode: next };
    setChosen(choice);
    await act(() => session.send({ type: "mode", ...choice }));
    setChosen((last) => (last === choice ? undefined : last));
  };
  // In Agent mode a message starts the plan, so it names the plan that the user sees, unsaved edits included.
  const send = async (message: Message): Promise<void> => {
    const starts = mode === "agent" && (view.plan?.status === "ready" || view.plan?.status === "stopped");
    const course = starts && { revision: await session.save(view.plan), parallel: session.parallel.get() };
    await session.send({ type: "message", ...message, mode, ...course });
  };
  return (
    <Composer
      unsent={useUnsentMessage(session.id)}
      placeholder={placeholderFor(view, mode)}
      mode={mode}
      model={view.model}
      effort={view.effort}
      onMode={(next) => void changeMode(next)}
      onModel={(model) => void act(() => session.send({ type: "model", model }))}
      onEffort={(effort) => void act(() => session.send({ type: "effort", effort }))}
      onSend={send}
      onStop={view.running ? () => session.send({ type: "interrupt" }) : undefined}
    />
  );
}

function placeholderFor({ running, plan, requests }: SessionView, mode: Mode): string {
  const { placeholders } = t.composer;
  if (requests.some((request) => request.kind === "question")) return placeholders.answer;
  if (running) return placeholders.running;
  if (mode === "plan" && plan && plan.status !== "completed") return placeholders.feedback;
  if (mode === "agent" && plan?.status === "ready") return placeholders.starts;
  if (mode === "agent" && plan?.status === "stopped") return placeholders.resumes;
  return placeholders[mode];
}
