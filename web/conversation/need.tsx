import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import type { Need } from "../../src/session/events.ts";
import { plainText } from "../../src/text/text.ts";
import { t } from "../i18n/index.ts";
import { ChangeList } from "../plan/change-list.tsx";
import { Code } from "../ui/code.tsx";
import * as icons from "../ui/icons.ts";

/** A need that takes a yes or a no, as the page puts it. */
export interface Decision {
  icon: LucideIcon;
  title: string;
  /** All that the user needs in order to decide. */
  details: ReactNode;
  yes: string;
  no: string;
}

export function describeDecision(need: Exclude<Need, { kind: "question" }>): Decision {
  const { allow: yes, deny: no } = t.needs;
  switch (need.kind) {
    case "amendment":
      return {
        ...t.needs.amendment,
        icon: icons.ListIcon,
        details: (
          <>
            <p className="as-typed">{need.reason}</p>
            <ChangeList changes={need.changes} />
          </>
        ),
      };
    case "outside":
      return { ...t.needs.outside, no, icon: icons.ShieldIcon, details: quoted([need.command], need.why) };
    case "host":
      return { title: t.needs.host(plainText(need.host)), yes, no, icon: icons.GlobeIcon, details: quoted([need.url]) };
    case "secret":
      return { ...t.needs.secret, yes, no, icon: icons.KeyIcon, details: quoted([need.path], t.needs.secret.note) };
    case "tool": {
      const details = quoted([JSON.stringify(need.args ?? {}, null, 2)]);
      return { title: t.needs.tool(plainText(need.tool)), yes, no, icon: icons.ToolIcon, details };
    }
    case "limits":
      return { ...t.needs.limits, icon: icons.BanIcon, details: quoted(need.files) };
    case "rerun":
      return { ...t.needs.rerun, icon: icons.BranchIcon, details: quoted(need.commands, t.needs.rerun.note) };
    case "download":
      return { ...t.needs.download, icon: icons.DownloadIcon, details: <p>{need.what}</p> };
    case "trust":
      return { ...t.needs.trust, icon: icons.LockIcon, details: quoted(need.settings, t.needs.trust.note(need.file)) };
  }
}

function quoted(lines: string[], note?: string): ReactNode {
  return (
    <>
      {note && <p className="as-typed">{note}</p>}
      <Code whole code={lines.join("\n")} />
    </>
  );
}
