import { createContext, use, useCallback, useEffect, useMemo } from "react";
import type { SessionSummary } from "../../src/session/summary.ts";
import { type Api, ownApi, type Project } from "../client/api.ts";
import { type Loaded, useLoaded, usePageVisible } from "./hooks.ts";

/** Other processes add sessions too, so the list is asked for again this often. */
const REFRESH_MS = 2000;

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
  const sessions = useLoaded(useCallback(() => api.sessions(), [api]));
  const reloadSessions = sessions.reload;
  const visible = usePageVisible();
  useEffect(() => {
    const timer = visible ? setInterval(reloadSessions, REFRESH_MS) : undefined;
    return () => clearInterval(timer);
  }, [visible, reloadSessions]);
  const project = useMemo(
    () => ({ api, details, error, reload, reloadSessions }),
    [api, details, error, reload, reloadSessions],
  );
  return { project, sessions };
}
