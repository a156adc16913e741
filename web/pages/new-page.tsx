import { type ReactNode, useEffect, useState } from "react";
import * as z from "zod";
import { type Command, modeSchema } from "../../src/session/commands.ts";
import { EFFORTS } from "../../src/session/effort.ts";
import { type Api, startTour } from "../client/api.ts";
import { Composer, type Message } from "../composer/composer.tsx";
import { useUnsentMessage } from "../composer/unsent.ts";
import { connecting } from "../connect/open.ts";
import { t } from "../i18n/index.ts";
import { importPlan } from "../plan/transfer.ts";
import { act } from "../state/notice.ts";
import { keptObservable, useObservable } from "../state/observable.ts";
import { useProject } from "../state/project.ts";
import { navigate, route } from "../state/route.ts";
import { Button } from "../ui/button.tsx";
import * as icons from "../ui/icons.ts";
import { LOGO } from "../ui/logo.ts";
import { NoticeBar } from "./notice-bar.tsx";
import { Page } from "./page.tsx";

const choicesSchema = z.object({ mode: modeSchema, model: z.string(), effort: z.enum(EFFORTS) }).partial();

/** The first screen. A session is made by the first message, so that looking around leaves none behind. */
export function NewPage(): ReactNode {
  const { api, details, error, reload } = useProject();
  const { tour } = useObservable(route);
  // They are kept with the unsent message, and end with it.
  const [choices] = useState(() => keptObservable(`choices:${api.base}`, choicesSchema, {}));
  const { mode = "plan", model: kept, effort } = useObservable(choices);
  // The model that was chosen may have been forgotten since.
  const model = details?.models.ready === false && !details.models.available.includes(kept ?? "") ? undefined : kept;
  const choose = (choice: z.infer<typeof choicesSchema>): void => choices.set({ ...choices.get(), ...choice });
  const unsent = useUnsentMessage(`new in ${api.base}`);
  const task = details?.task;
  useEffect(() => {
    if (task) unsent.text.set(task);
  }, [task, unsent]);

  const send = async (message: Message): Promise<void> => {
    const choice: Command[] = model ? [{ type: "model", model }] : [];
    if (effort) choice.push({ type: "effort", effort });
    await openWith(api, [...choice, { type: "message", mode, ...message }]);
    choices.set({});
  };
  const needsModel = details?.models.ready === false && !model;
  const intro = tour ? t.tour.intro : needsModel ? t.setup.intro : t.welcome;
  return (
    <Page title={t.sidebar.new}>
      <div className="scroller">
        <div className="column welcome">
          {(details || error) && (
            <header>
              <img src={LOGO} alt="" />
              <h2>{intro.title}</h2>
              <p>{intro.text}</p>
            </header>
          )}
          {needsModel && <Setup api={api} onModel={(model) => choose({ model })} />}
          {error && !details && (
            <p className="notice error" role="alert">
              <icons.AlertIcon /> {error}
            </p>
          )}
          <NoticeBar />
          <Composer
            unsent={unsent}
            placeholder={t.composer.placeholders[mode]}
            mode={mode}
            model={model}
            effort={effort}
            onMode={(mode) => choose({ mode })}
            onModel={(model) => choose({ model })}
            onEffort={(effort) => choose({ effort })}
            onSend={send}
          />
          <footer>
            <Button look="quiet" icon={icons.UploadIcon} onClick={() => void act(() => importPlan(api))}>
              {t.plan.import}
            </Button>
            {!needsModel && !task && (
              <Button look="quiet" icon={icons.TourIcon} action={() => takeTour().then(reload)}>
                {t.setup.tour.action}
              </Button>
            )}
          </footer>
        </div>
      </div>
    </Page>
  );
}

function Setup({ api, onModel }: { api: Api; onModel(model: string): void }): ReactNode {
  const { tour, local } = t.setup;
  // The model is downloaded by a run, after asking. So this sends a greeting, which also shows that the model works.
  const fetchLocal = (): Promise<void> =>
    openWith(api, [
      { type: "model", model: "local" },
      { type: "message", mode: "chat", text: local.greeting },
    ]);
  return (
    <div className="setup">
      <section>
        <icons.KeyIcon />
        <h3>{t.connect.own}</h3>
        <p>{t.connect.card}</p>
        <Button look="primary" onClick={() => connecting.set({ chosen: undefined, choose: onModel })}>
          {t.connect.title}
        </Button>
      </section>
      <section>
        <icons.TourIcon />
        <h3>{tour.title}</h3>
        <p>{tour.text}</p>
        <Button action={takeTour}>{tour.action}</Button>
      </section>
      <section>
        <icons.DownloadIcon />
        <h3>{local.title}</h3>
        <p>{local.text}</p>
        <Button action={fetchLocal}>{local.action}</Button>
      </section>
    </div>
  );
}

async function takeTour(): Promise<void> {
  await startTour();
  navigate({ page: "new" }, true);
}

/** Opens a new session with these commands. If one is refused, no empty session stays behind. */
async function openWith(api: Api, commands: Command[]): Promise<void> {
  const { id } = await api.createSession();
  try {
    for (const command of commands) await api.send(id, command);
  } catch (error) {
    await api.deleteSession(id).catch(() => {});
    throw error;
  }
  navigate({ page: "session", id });
}
