import type { Api } from "../client/api.ts";
import { t } from "../i18n/index.ts";
import { notice } from "../state/notice.ts";
import { navigate } from "../state/route.ts";
import type { OpenSession } from "../state/session.ts";
import { chooseFiles, download } from "../ui/files.ts";

/** Asks for a plan file, and opens its session. */
export async function importPlan(api: Api): Promise<void> {
  const [file] = await chooseFiles(".md,.markdown,.txt,text/markdown,text/plain");
  if (!file) return;
  const { id, changed } = await api.importPlan(file);
  navigate({ page: "session", id });
  if (changed.length > 0) notice.set({ level: "warning", text: t.plan.filesChanged(changed.join(", ")) });
}

export async function exportPlan(session: OpenSession): Promise<void> {
  await session.save();
  download("plan.md", await session.api.exportPlan(session.id));
}
