import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import type { TranscriptItem } from "../../src/present/transcript.ts";
import { callSubject } from "../../src/session/call-subject.ts";
import { exactText, visibleLine } from "../../src/text/display.ts";
import { plainText } from "../../src/text/text.ts";
import { FileLink } from "../host/file-link.tsx";
import { host } from "../host/host.ts";
import { t } from "../i18n/index.ts";
import { Code } from "../ui/code.tsx";
import { Diff, FileList } from "../ui/diff.tsx";
import { Fold } from "../ui/fold.tsx";
import * as icons from "../ui/icons.ts";
import { NextMoves } from "./activity.tsx";
import { ParallelStepTag } from "./step-names.tsx";

type Item<Kind> = Extract<TranscriptItem, { kind: Kind }>;

const SHORT_CHECK = 30;

const TOOLS = new Map<string, { icon: LucideIcon; label: string }>([
  ["read_file", { icon: icons.FileIcon, label: t.tools.read }],
  ["list_files", { icon: icons.FolderIcon, label: t.tools.list }],
  ["search", { icon: icons.SearchIcon, label: t.tools.search }],
  ["fetch_url", { icon: icons.GlobeIcon, label: t.tools.fetch }],
  ["run_command", { icon: icons.TerminalIcon, label: t.tools.run }],
  ["edit_file", { icon: icons.EditIcon, label: t.tools.edit }],
  ["write_file", { icon: icons.EditIcon, label: t.tools.write }],
  ["recall", { icon: icons.BookIcon, label: t.tools.recall }],
  ["finish", { icon: icons.FlagIcon, label: t.tools.finish }],
]);

export function CallEntry({ item }: { item: Item<"call"> }): ReactNode {
  const { call, status, progress, next_moves, output, diff, files } = item;
  const { icon: Icon, label } = TOOLS.get(call.tool) ?? { icon: icons.ToolIcon, label: call.tool };
  const summary = (
    <>
      {status === "running" ? <icons.SpinnerIcon className="spin" /> : <Icon />}
      <ParallelStepTag step={item.step} />
      <span className="call-label">{label}</span>
      <code className="one-line">{visibleLine(callSubject(call))}</code>
      {status === "failed" && <span className="verdict failed">{t.tools.failed}</span>}
      {progress && <span className="call-progress one-line">{progress}</span>}
    </>
  );
  return (
    <Fold className="call" summary={summary}>
      {progress && <p>{progress}</p>}
      <NextMoves moves={next_moves} />
      {host && call.tool.endsWith("_file") && typeof call.args.path === "string" && <FileLink path={call.args.path} />}
      {diff ? <Diff patch={diff} /> : <Arguments args={call.args} />}
      {output && <Code code={plainText(output)} />}
      {!diff && files && files.length > 0 && <FileList files={files} />}
    </Fold>
  );
}

export function CheckEntry({ item, open }: { item: Omit<Item<"check">, "key" | "kind">; open?: boolean }): ReactNode {
  const { check, status, output } = item;
  const summary = (
    <>
      {status === "running" ? <icons.SpinnerIcon className="spin" /> : <icons.VerifiedIcon />}
      <ParallelStepTag step={item.step} />
      <span className="call-label">{t.step.check}</span>
      <code className="one-line">{exactText(check)}</code>
      <span className={`verdict ${status}`}>{t.check[status]}</span>
    </>
  );
  return (
    <Fold className="call" summary={summary} startOpen={open && Boolean(output?.trim())}>
      {/* The summary has room for one short line. */}
      {(check.length > SHORT_CHECK || check.includes("\n")) && <Code whole code={exactText(check)} />}
      {output?.trim() ? <Code code={plainText(output)} /> : <p className="hint">{t.check.noOutput}</p>}
    </Fold>
  );
}

function Arguments({ args }: { args: Record<string, unknown> }): ReactNode {
  const names = Object.keys(args);
  if (names.length === 1 && typeof args.command === "string") return <Code code={args.command} language="bash" />;
  // A lone path is already in the summary.
  if (names.every((name) => name === "path")) return null;
  return <Code code={JSON.stringify(args, null, 2)} language="json" />;
}
