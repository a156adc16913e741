import { cursorDrafts } from "./formats/cursor.ts";
import type { Format } from "./formats/format.ts";
import { recognise } from "./formats/recognise.ts";
import { looksLikeJson, readTaskMaster } from "./formats/task-master.ts";
import type { FormatName } from "./plan-file.ts";
import { anySteps, divide, joinParagraphs, readOwnDocument, readPage, unwrap } from "./reading/document.ts";
import { boxDoubts, doubt, listDoubts } from "./reading/doubts.ts";
import { type FrontMatter, readFrontMatter } from "./reading/front-matter/front-matter.ts";
import { type Line, toLines } from "./reading/markdown/lines.ts";
import type { Span } from "./reading/markdown/spans.ts";
import { type Draft, draftOf, refuseTooMany } from "./reading/steps/read-steps.ts";
import { oneLine } from "./syntax.ts";

/** A file's parts, as its format's reader finds them. */
export interface Reading extends Pick<FrontMatter, "limits" | "hashes" | "source"> {
  format: FormatName;
  title: string;
  task: string;
  notes: string;
  drafts: Draft[];
  warnings: string[];
}

type Body = Omit<Reading, "limits" | "hashes">;

/** The documents that Spec Kit, Kiro and OpenSpec keep beside a `tasks.md`. */
const COMPANION =
  /(?:specs[\\/]\d{3}[^\\/]*|\.kiro[\\/]specs[\\/].*|openspec[\\/]changes[\\/].*)[\\/](?:plan|spec|requirements|design|proposal)\.md$/;

export function readFile(written: string[], path = ""): Reading {
  if (looksLikeJson(written))
    return { format: "Task Master", task: "", notes: "", limits: {}, hashes: {}, ...readTaskMaster(written) };
  const { texts, offset, textOutside } = unwrap(written);
  const matter = readFrontMatter(texts, offset);
  const lines = toLines(texts.slice(matter.length), offset + matter.length + 1);
  const body = (matter.own ? readOwn(lines, matter) : undefined) ?? readOther(lines, matter, path);
  return {
    ...body,
    title: body.title || oneLine(matter.title ?? ""),
    notes: joinParagraphs([matter.others, textOutside.join("\n"), body.notes]),
    limits: matter.limits,
    hashes: matter.hashes,
    source: matter.source,
  };
}

function readOwn(lines: Line[], matter: FrontMatter): Body | undefined {
  const document = readOwnDocument(lines);
  if (!document) return undefined;
  const drafts = [...todosOf(matter), ...document.spans.map((span) => draftOf(span, true))];
  return { ...document, format: "Waymark", drafts, warnings: [] };
}

function readOther(lines: Line[], matter: FrontMatter, path: string): Body {
  const page = readPage(lines);
  if (matter.todos)
    return { ...divide(page, []), format: "Cursor", drafts: todosOf(matter), warnings: boxDoubts(page, []) };
  const known = recognise(page, path);
  const document = divide(page, known?.spans ?? anySteps(page));
  const { spans } = document;
  const format = known?.format.name ?? "Markdown";
  const dashes =
    known?.format.dash === "unknown" ? spans.filter(({ start }) => start.marker?.status === "skipped") : [];
  const warnings = [
    ...(COMPANION.test(path) ? ["This file describes the work. Its tasks are usually in the tasks.md beside it."] : []),
    ...boxDoubts(page, spans),
    ...(format === "Markdown" || format === "Claude Code" ? listDoubts(page, spans) : []),
    ...doubt(
      `${format} gives [-] no meaning`,
      dashes.map(({ start }) => start.line.number),
      "These steps are pending: skip those that are not wanted.",
    ),
  ];
  return { ...document, format, drafts: draftsOf(spans, known?.format), warnings };
}

function todosOf({ todos }: FrontMatter): Draft[] {
  const drafts = todos ? cursorDrafts(todos.list, todos.source) : [];
  refuseTooMany(drafts.map(({ line }) => line));
  return drafts;
}

function draftsOf(spans: Span[], format: Format | undefined): Draft[] {
  const drafts = spans.map((span) => draftOf(span, false));
  if (!format) return drafts;
  const taken = new Set(drafts.map(({ id }) => id?.value));
  return drafts.map((draft, index) => {
    const isDashed = spans[index]?.start.marker?.status === "skipped" && format.dash !== "skipped";
    // Authors repeat an id now and then. The first task keeps it.
    const value = draft.id ? undefined : format.idOf?.(draft);
    const id = value && !taken.has(value) ? { value, line: draft.line } : draft.id;
    taken.add(value);
    return { ...draft, id, status: isDashed ? "pending" : draft.status };
  });
}
