import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import type { RequestBody } from "../../src/session/events.ts";
import { plainText } from "../../src/text/text.ts";
import { t } from "../i18n/index.ts";
import { ChangeList } from "../plan/change-list.tsx";
import { Code } from "../ui/code.tsx";
import * as icons from "../ui/icons.ts";

/** A request that takes a yes or a no, as the page puts it. */
export interface Decision {
  icon: LucideIcon;
  title: string;
  /** All that the user needs in order to decide. */
  details: ReactNode;
  yes: string;
  no: string;
}

export function describeDecision(request: Exclude<RequestBody, { kind: "question" }>): Decision {
  const { allow: yes, deny: no } = t.needs;
  switch (request.kind) {
    case "amendment":
      return {
        ...t.needs.amendment,
        icon: icons.ListIcon,
        details: (
          <>
            <p className="as-typed">{request.reason}</p>
            <ChangeList changes={request.changes} />
          </>
        ),
      };
    case "outside":
      return { ...t.needs.outside, no, icon: icons.ShieldIcon, details: quoted([request.command], request.why) };
    case "host":
      return {
        title: t.needs.host(plainText(request.host)),
        yes,
        no,
        icon: icons.GlobeIcon,
        details: quoted([request.url]),
      };
    case "secret":
      return { ...t.needs.secret, yes, no, icon: icons.KeyIcon, details: quoted([request.path], t.needs.secret.note) };
    case "tool": {
      const details = quoted([JSON.stringify(request.args ?? {}, null, 2)]);
      return { title: t.needs.tool(plainText(request.tool)), yes, no, icon: icons.ToolIcon, details };
    }
    case "limits":
      return { ...t.needs.limits, icon: icons.BanIcon, details: quoted(request.files) };
    case "rerun":
      return { ...t.needs.rerun, icon: icons.BranchIcon, details: quoted(request.commands, t.needs.rerun.note) };
    case "download":
      return { ...t.needs.download, icon: icons.DownloadIcon, details: <p>{request.what}</p> };
    case "trust":
      return {
        ...t.needs.trust,
        icon: icons.LockIcon,
        details: quoted(request.settings, t.needs.trust.note(request.file)),
      };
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
