import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import type { RequestBody } from "../../src/session/events.ts";
import { exactText, visibleText } from "../../src/text/display.ts";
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
  const { allow: yes, deny: no } = t.requests;
  switch (request.kind) {
    case "amendment":
      return {
        ...t.requests.amendment,
        icon: icons.ListIcon,
        details: (
          <>
            <p className="as-typed reason" tabIndex={0}>
              {visibleText(request.reason)}
            </p>
            <ChangeList changes={request.changes} />
          </>
        ),
      };
    case "outside":
      return {
        ...t.requests[request.sockets ? "sockets" : "outside"],
        no,
        icon: icons.ShieldIcon,
        details: quoted([request.command], request.why),
      };
    case "host":
      return {
        title: t.requests.host(exactText(request.host)),
        yes,
        no,
        icon: icons.GlobeIcon,
        details: quoted([request.url]),
      };
    case "secret":
      return {
        ...t.requests.secret,
        yes,
        no,
        icon: icons.KeyIcon,
        details: quoted([request.path], t.requests.secret.note),
      };
    case "tool": {
      const details = quoted(JSON.stringify(request.args ?? {}, null, 2).split("\n"));
      return { title: t.requests.tool(exactText(request.tool)), yes, no, icon: icons.ToolIcon, details };
    }
    case "limits":
      return { ...t.requests.limits, icon: icons.BanIcon, details: quoted(request.files) };
    case "rerun":
      return {
        ...t.requests.rerun,
        icon: icons.ParallelIcon,
        details: quoted(request.commands, t.requests.rerun.note),
      };
    case "download":
      return { ...t.requests.download, icon: icons.DownloadIcon, details: <p>{exactText(request.what)}</p> };
    case "trust":
      return {
        ...t.requests.trust,
        icon: icons.LockIcon,
        details: quoted(request.settings, t.requests.trust.note(request.file)),
      };
  }
}

function quoted(lines: string[], note?: string): ReactNode {
  return (
    <>
      {note && <p className="as-typed">{visibleText(note)}</p>}
      <Code whole code={lines.map(exactText).join("\n")} />
    </>
  );
}
