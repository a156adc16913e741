import type { ReactNode } from "react";
import { t } from "../i18n/index.ts";
import { useSession } from "../state/session.ts";
import { LiteralList } from "../ui/code.tsx";
import { host } from "./host.ts";

/** A file's path. In an editor it opens the file. */
export function FileLink({ path }: { path: string }): ReactNode {
  const { base } = useSession().api;
  if (!host) return <LiteralList items={[path]} />;
  const open = (): void => host?.postMessage({ type: "open_file", base, path });
  return (
    <button type="button" className="file-link" title={t.editor.openFile} onClick={open}>
      <LiteralList items={[path]} />
    </button>
  );
}
