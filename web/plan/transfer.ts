import type { Api } from "../client/api.ts";
import { t } from "../i18n/index.ts";
import { notice } from "../state/notice.ts";
import { navigate } from "../state/route.ts";
import type { OpenSession } from "../state/session.ts";
import { chooseFiles, download } from "../ui/files.ts";

/** Asks for a plan file, and opens its session. */
export async function importPlan(api: Api): Promise<void> {
  const [file] = await chooseFiles(".md,.markdown,.txt,.json,text/markdown,text/plain");
  if (!file) return;
  const { id, changed, warnings } = await api.importPlan(file);
  navigate({ page: "session", id });
  const texts = [...warnings, ...(changed.length > 0 ? [t.plan.filesChanged(changed.join(", "))] : [])];
  if (texts.length > 0) notice.set({ level: "warning", text: texts.join("\n") });
}

export async function exportPlan(session: OpenSession): Promise<void> {
  await session.save();
  download("plan.md", await session.api.exportPlan(session.id));
}
