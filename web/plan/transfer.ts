import { type Api, tourApi } from "../client/api.ts";
import { t } from "../i18n/index.ts";
import { notice } from "../state/notice.ts";
import { navigate } from "../state/route.ts";
import type { OpenSession } from "../state/session.ts";
import { chooseFiles, download } from "../ui/files.ts";

/** Asks for a plan file, and opens its session. */
export async function importPlan(api: Api): Promise<void> {
  const [file] = await chooseFiles(".md,.markdown,.txt,.json,text/markdown,text/plain");
  if (file) await openPlanFile(api, file);
}

export async function openPlanFile(api: Api, file: Blob, path?: string): Promise<void> {
  const { id, changed, warnings } = await api.importPlan(file, path);
  navigate({ page: "session", id }, api === tourApi);
  const texts = [...warnings, ...(changed.length > 0 ? [t.plan.filesChanged(changed.join(", "))] : [])];
  if (texts.length > 0) notice.set({ level: "warning", text: texts.join("\n") });
}

export async function exportPlan(session: OpenSession): Promise<void> {
  await session.save();
  await download("plan.md", await session.api.exportPlan(session.id));
}
