import type { EventOf, LogEvent } from "../log.ts";
import { type Attempt, laneOf, planUnderWay, type SessionState, workOf } from "../state.ts";
import { latestVersions } from "../versions.ts";

/** Keeps track of which checks are known to pass on the project as it is. It runs before the other folds. */
export function foldChecks(state: SessionState, event: LogEvent): void {
  const { checks } = state;
  switch (event.type) {
    case "run_started":
      // The user may have edited anything since the last run.
      if (planUnderWay(state)) projectChanged(state);
      break;
    case "call_started":
      // Even a command that changes no tracked file may remove a build or a package.
      if (event.inner.mark) projectChanged(state);
      break;
    case "hooks_started":
      if (event.marks.length > 0) projectChanged(state);
      break;
    case "claimed":
      if (laneOf(state, event.lane).attempt?.step) projectChanged(state);
      break;
    case "placed":
    case "put_back":
    case "undone":
    case "redone":
      projectChanged(state);
      break;
    case "check_started":
      checks.runs.set(event.check, { ...checks.runs.get(event.check), outside: event.inner.outside });
      break;
    case "check_ended":
      endCheck(state, event, laneOf(state, event.inner.lane).attempt);
      break;
    case "extra_check_started":
      checks.unfinished = { check: event.check, mark: event.mark, scope: { step: event.step, attempt: event.attempt } };
      break;
    case "extra_check": {
      const { check, passed, output } = event;
      checks.unfinished = undefined;
      if (event.inner.settled) checks.current.set(check, { check, passed, output });
      break;
    }
    case "record_changed":
      if (event.why === "tests_accepted") acceptTests(state, event.record.changedTests ?? []);
      break;
  }
}

function projectChanged({ checks }: SessionState): void {
  checks.current.clear();
  checks.generation++;
}

function endCheck(state: SessionState, event: EventOf<"check_ended">, attempt: Attempt | undefined): void {
  const { check, passed, output, at, inner } = event;
  if (inner.effects) projectChanged(state);
  if (!passed || !attempt?.checking) return;
  const { runs, current } = state.checks;
  runs.set(check, { outside: false, ...runs.get(check), milliseconds: at - attempt.checking.since });
  if (!workOf(state, attempt)?.inCopy) current.set(check, { check, passed, output });
}

function acceptTests(state: SessionState, paths: string[]): void {
  const versions = latestVersions(state);
  for (const path of paths) state.approved.tests.set(path, versions.get(path) ?? null);
}
