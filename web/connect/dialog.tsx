import { type ReactNode, useEffect, useRef, useState } from "react";
import type { Connected, ConnectForm, ConnectState } from "../../src/present/connect.ts";
import { t } from "../i18n/index.ts";
import { toldError, translated } from "../i18n/told.ts";
import { useLoaded } from "../state/hooks.ts";
import { useObservable } from "../state/observable.ts";
import { useProject } from "../state/project.ts";
import { route } from "../state/route.ts";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { AlertIcon, CheckIcon, SpinnerIcon, WarningIcon } from "../ui/icons.ts";
import { Form } from "./form.tsx";
import { type Chooser, connecting } from "./open.ts";
import { connectModel, forgetModel, loadConnectState } from "./requests.ts";

type Stage = { is: "editing" | "trying" | "forgotten" } | { is: "failed"; why: string } | ({ is: "done" } & Connected);

const close = (): void => connecting.set(undefined);

export function ConnectDialog(): ReactNode {
  const chooser = useObservable(connecting);
  useEffect(() => route.subscribe(close), []);
  return (
    chooser && (
      <Dialog title={t.connect.title} onClose={close}>
        <Connect chooser={chooser} />
      </Dialog>
    )
  );
}

function Connect({ chooser }: { chooser: Chooser }): ReactNode {
  const { api, reload } = useProject();
  const state = useLoaded(loadConnectState);
  const [stage, setStage] = useState<Stage>({ is: "editing" });
  // Closing the dialog ends the trial, and then nothing is stored.
  const trial = useRef<AbortController>(undefined);
  useEffect(() => () => trial.current?.abort(), []);

  const attempt = async (work: () => Promise<Stage>): Promise<void> => {
    setStage(await work().catch((error): Stage => ({ is: "failed", why: toldError(error) })));
    reload();
  };
  const connect = async (form: ConnectForm): Promise<Stage> => {
    trial.current = new AbortController();
    setStage({ is: "trying" });
    const connected = await connectModel(form, trial.current.signal);
    // It is now the default, which counts only where no other model is chosen or set.
    if (chooser.chosen || (await api.project()).models.current !== connected.model) chooser.choose(connected.model);
    return { is: "done", ...connected };
  };
  const forget = async (): Promise<Stage> => {
    await forgetModel();
    state.reload();
    return { is: "forgotten" };
  };

  if (stage.is === "done") return <Done {...stage} />;
  if (!state.value) return state.error ? <Problem text={state.error} /> : <p>{t.loading}</p>;
  const busy = stage.is === "trying";
  return (
    <div className="connect">
      <Current connected={state.value.connected} off={busy} onForget={() => attempt(forget)} />
      <Form
        key={state.value.connected?.address}
        state={state.value}
        busy={busy}
        onSubmit={(form) => void attempt(() => connect(form))}
        onCancel={close}
      >
        <p role="status" className="connect-line">
          {busy && <SpinnerIcon className="spin" />}
          {busy && t.connect.trying}
          {stage.is === "forgotten" && t.connect.forgotten}
        </p>
        {stage.is === "failed" && <Problem text={stage.why} />}
      </Form>
    </div>
  );
}

function Current(props: Pick<ConnectState, "connected"> & { off: boolean; onForget(): Promise<void> }): ReactNode {
  if (!props.connected) return null;
  const { provider, name, address, hasKey } = props.connected;
  return (
    <section className="connect-current" aria-label={t.connect.current}>
      <p>
        <small>{t.connect.current}</small>
        {provider}/{name}
        <small>{hasKey ? `${address} · ${t.connect.withKey}` : address}</small>
      </p>
      <Button off={props.off} action={props.onForget}>
        {t.connect.forget}
      </Button>
    </section>
  );
}

function Problem({ text }: { text: string }): ReactNode {
  return (
    <p role="alert" className="connect-line failed">
      <AlertIcon /> {text}
    </p>
  );
}

function Done({ model, warnings }: Connected): ReactNode {
  return (
    <div className="connect">
      <div role="alert" className="connect">
        <p className="connect-line works">
          <CheckIcon /> {t.connect.works(model)}
        </p>
        <p className="hint">{t.connect.worksHint}</p>
        {warnings.map((warning) => (
          <p key={warning.code} className="connect-line warning">
            <WarningIcon /> {translated(warning)}
          </p>
        ))}
      </div>
      <footer>
        <Button look="primary" autoFocus onClick={close}>
          {t.done}
        </Button>
      </footer>
    </div>
  );
}
