import { createContext, use, useCallback, useMemo } from "react";
import type { SessionSummary } from "../../src/session/summary.ts";
import { type Api, ownApi, type Project } from "../client/api.ts";
import { type Loaded, useLoaded, useRefreshed } from "./hooks.ts";

export interface OpenProject {
  api: Api;
  details?: Project;
  /** Why the details could not be loaded. */
  error?: string;
  reload(): void;
  reloadSessions(): void;
}

export const ProjectContext = createContext<OpenProject>({ api: ownApi, reload() {}, reloadSessions() {} });

export function useProject(): OpenProject {
  return use(ProjectContext);
}

export function useOpenProject(api: Api): { project: OpenProject; sessions: Loaded<SessionSummary[]> } {
  const { value: details, error, reload } = useLoaded(useCallback(() => api.project(), [api]));
  const sessions = useRefreshed(useCallback(() => api.sessions(), [api]));
  const reloadSessions = sessions.reload;
  const project = useMemo(
    () => ({ api, details, error, reload, reloadSessions }),
    [api, details, error, reload, reloadSessions],
  );
  return { project, sessions };
}
