import type { ReactNode } from "react";
import type { AgentEventOf } from "../../src/session/events.ts";
import { MODEL_MESSAGES } from "../../src/text/messages/models.ts";
import { t } from "../i18n/index.ts";
import { act } from "../state/notice.ts";
import { useObservable } from "../state/observable.ts";
import { useSession } from "../state/session.ts";
import { Button } from "../ui/button.tsx";
import { KeyIcon } from "../ui/icons.ts";
import { connecting } from "./open.ts";

/** Under the end of a run that the model's setup or its provider failed, for as long as that is the latest. */
export function OfferToConnect({ ended }: { ended: AgentEventOf<"run_ended"> }): ReactNode {
  const session = useSession();
  const { view, items } = useObservable(session.data);
  if (view.running || !Object.hasOwn(MODEL_MESSAGES, ended.reasonCoded?.code ?? "")) return null;
  const latest = items.findLast((item) => item.kind === "milestone" && item.event.type === "run_ended");
  if (latest?.kind !== "milestone" || latest.event !== ended) return null;
  const choose = (model: string): void => void act(() => session.send({ type: "model", model }));
  return (
    <Button icon={KeyIcon} onClick={() => connecting.set({ chosen: view.model, choose })}>
      {t.connect.title}
    </Button>
  );
}
