import { createContext, type ReactNode, use } from "react";
import { t } from "../i18n/index.ts";
import type { SessionData, StepName } from "../state/session-data.ts";

export const StepNames = createContext<SessionData["steps"]>(new Map());

export function useStepName(id: string | undefined): StepName | undefined {
  const names = use(StepNames);
  return id === undefined ? undefined : names.get(id);
}

/** Names the step that an entry belongs to, where the entries of parallel steps mix. */
export function ParallelStepTag({ step }: { step: string | undefined }): ReactNode {
  const name = useStepName(step);
  if (!name?.parallel) return null;
  return (
    <span className="tag" title={name.title}>
      {t.step.numbered(name.number)}
    </span>
  );
}
