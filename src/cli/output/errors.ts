import { CommanderError } from "commander";
import { PlanError } from "../../plan/plan.ts";
import { type ErrorCode, messageOf, WaymarkError } from "../../text/errors.ts";
import { printJson, styled, tell } from "./print.ts";

/** Says what went wrong, without a stack trace, and gives the exit code. */
export function reportFailure(error: unknown, args: string[]): number {
  // Commander throws after it has printed the help or the version.
  if (error instanceof CommanderError && error.exitCode === 0) return 0;
  const code = codeOf(error);
  const message = error instanceof CommanderError ? usageMessage(error) : messageOf(error);
  // Only applying a plan can fail as `stale`, so the hint says how to read and apply the latest revision.
  tell(
    styled("red", message),
    ...(code === "stale" ? ["Read it with waymark show, and start it with waymark apply."] : []),
  );
  if (wantsJson(args)) printJson({ type: "error", code, message });
  return code === "conflict" || code === "unexpected" ? 1 : 2;
}

function codeOf(error: unknown): ErrorCode | "unexpected" {
  if (error instanceof WaymarkError) return error.code;
  return error instanceof PlanError || error instanceof CommanderError ? "invalid" : "unexpected";
}

function usageMessage({ message }: CommanderError): string {
  const [, cause = "", guess] = /^(?:error: )?(.*?)\.?(?:\n\((Did you mean .*)\))?$/s.exec(message) ?? [];
  return `${cause.charAt(0).toUpperCase()}${cause.slice(1)}. ${guess ?? "See waymark --help."}`;
}

/** Looks for `--json` in the raw arguments, since parsing them may be what failed. */
function wantsJson(args: string[]): boolean {
  return args.find((word) => word === "--json" || word === "--") === "--json";
}
