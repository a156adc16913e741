import { resolve } from "node:path";
import type { ToolCall, ToolCallContent, ToolCallLocation, ToolKind } from "@agentclientprotocol/sdk";
import { parsePatch, type StructuredPatchHunk } from "diff";
import { splitDiff } from "../present/diffs.ts";
import { callSubject } from "../session/call-subject.ts";
import type { AgentEventOf, Call } from "../session/events.ts";
import { visibleLine } from "../text/display.ts";
import { plainText } from "../text/text.ts";
import { codeBlock, textContent } from "./content.ts";

const TOOLS = new Map<string, { kind: ToolKind; verb: string }>([
  ["read_file", { kind: "read", verb: "Read" }],
  ["list_files", { kind: "search", verb: "List files" }],
  ["search", { kind: "search", verb: "Search for" }],
  ["fetch_url", { kind: "fetch", verb: "Fetch" }],
  ["run_command", { kind: "execute", verb: "Run" }],
  ["edit_file", { kind: "edit", verb: "Edit" }],
  ["write_file", { kind: "edit", verb: "Write" }],
  ["recall", { kind: "think", verb: "Recall" }],
]);

export function toolCall(call: Call, root: string): ToolCall {
  const { kind = "other", verb = call.tool } = TOOLS.get(call.tool) ?? {};
  const { path, offset } = call.args;
  const line = Number.isSafeInteger(offset) && Number(offset) > 0 ? Number(offset) : undefined;
  return {
    toolCallId: call.id,
    title: visibleLine(`${verb} ${callSubject(call)}`),
    kind,
    status: "in_progress",
    rawInput: call.args,
    locations: kind !== "other" && typeof path === "string" ? [{ path: resolve(root, path), line }] : [],
  };
}

/** Events hold unified diffs, not whole files, so each hunk becomes a diff of its own. */
export function toolResult(
  call: Call,
  { ok, output, diff, files }: AgentEventOf<"call_ended">,
  root: string,
): Partial<ToolCall> {
  const hunks = hunksOf(diff ?? "", root);
  const diffs = hunks.map(({ content }) => content);
  const changed = files.map(({ path }): ToolCallLocation => {
    const full = resolve(root, path);
    return { path: full, line: hunks.find(({ content }) => content.path === full)?.line };
  });
  const saysMore = output.trim() !== "" && !(ok && diffs.length > 0 && TOOLS.get(call.tool)?.kind === "edit");
  return {
    status: ok ? "completed" : "failed",
    content: [...(saysMore ? [textContent(codeBlock(plainText(output)))] : []), ...diffs],
    ...(changed.length > 0 && { locations: changed }),
  };
}

interface Hunk {
  content: Extract<ToolCallContent, { type: "diff" }>;
  line: number;
}

function hunksOf(diff: string, root: string): Hunk[] {
  return splitDiff(diff)
    .flatMap(patchesOf)
    .flatMap(({ oldFileName = "", newFileName = "", hunks }) => {
      const name = newFileName === "/dev/null" ? oldFileName : newFileName;
      const path = resolve(root, name.replace(/^[ab]\//, ""));
      return hunks.map((hunk): Hunk => {
        const oldText = oldFileName === "/dev/null" ? null : sideOf(hunk, "-");
        const context = hunk.lines.findIndex((line) => !line.startsWith(" "));
        return { content: { type: "diff", path, oldText, newText: sideOf(hunk, "+") }, line: hunk.newStart + context };
      });
    });
}

/** A very long diff arrives cut. For the file in which it was cut, the editor gets a location alone. */
function patchesOf(diff: string): ReturnType<typeof parsePatch> {
  try {
    return parsePatch(diff);
  } catch {
    return [];
  }
}

function sideOf({ lines }: StructuredPatchHunk, sign: "-" | "+"): string {
  return lines
    .map((line, index) => {
      if (!line.startsWith(" ") && !line.startsWith(sign)) return "";
      return line.slice(1) + (lines[index + 1]?.startsWith("\\") ? "" : "\n");
    })
    .join("");
}
