export { createAgent } from "./agent/agent.ts";
export type * from "./agent/api.ts";
export { defineTool } from "./agent/custom-tools.ts";
export { formatPlan } from "./plan/file/format.ts";
export { parsePlan, parsePlanFile } from "./plan/file/parse.ts";
export type { FormatName, PlanFile } from "./plan/file/plan-file.ts";
export { type Edit, type Limits, type Plan, type PlanChange, PlanError, type Step } from "./plan/plan.ts";
export type { Patch } from "./session/changes.ts";
export type { Attachment, Command, Requirement } from "./session/commands.ts";
export type { Effort } from "./session/effort.ts";
export type {
  AgentEvent,
  ContextUse,
  LiveEvent,
  Mode,
  Outcome,
  Rule,
  SessionEvent,
  StepRecord,
  Usage,
  UserRequest,
} from "./session/events.ts";
export type { SessionSummary } from "./session/summary.ts";
export type { StepUsage } from "./session/usage.ts";
export type { SessionView } from "./session/view.ts";
export { WaymarkError } from "./text/errors.ts";
export type { Coded } from "./text/messages/index.ts";
