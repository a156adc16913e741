import { memo, type ReactNode, use } from "react";
import type { PlanChange, Step, StepFields } from "../../src/plan/plan.ts";
import { exactList, exactText, visibleLine, visibleText } from "../../src/text/display.ts";
import { StepNames } from "../conversation/step-names.tsx";
import { t } from "../i18n/index.ts";
import { changedWords } from "./changed-words.ts";
import { LIMIT_NAMES } from "./limits.tsx";

const MARKS = { added: "+", removed: "−", moved: "↕", changed: "~" };
const TAGS = { added: "ins", removed: "del", kept: "span" } as const;

/** What a revision changed, or an amendment would. */
export const ChangeList = memo(function ChangeList({ changes }: { changes: PlanChange[] }): ReactNode {
  return (
    <ul className="changes">
      {changes.map((change) => (
        <Change key={`${change.type} ${"step" in change ? change.step.id : ""}`} change={change} />
      ))}
    </ul>
  );
});

function Change({ change }: { change: PlanChange }): ReactNode {
  switch (change.type) {
    case "added":
      return (
        <Row kind="added" title={visibleLine(change.step.title)}>
          {change.step.details && <p className="as-typed hint">{visibleText(change.step.details)}</p>}
          <Part label={t.step.files} was="" now={listed(change.step.files)} code />
          <Part label={t.step.check} was="" now={exactText(change.step.check ?? "")} code />
        </Row>
      );
    case "removed":
      return <Row kind="removed" title={<del>{visibleLine(change.step.title)}</del>} />;
    case "moved":
      return (
        <Row kind="moved" title={visibleLine(change.step.title)}>
          <p className="hint">{t.changes.movedTo(change.from, change.to)}</p>
        </Row>
      );
    case "changed":
      return <ChangedStep {...change} />;
    case "title":
    case "task":
    case "notes":
      return (
        <Row kind="changed" title={t.plan[change.type]}>
          <p className="as-typed">
            <Words was={change.was} now={change.now} />
          </p>
        </Row>
      );
    case "limits":
      return (
        <Row kind="changed" title={t.limits.label}>
          {LIMIT_NAMES.map((name) => (
            <Part
              key={name}
              label={t.limits[name]}
              was={listed(change.was[name])}
              now={listed(change.now[name])}
              code
            />
          ))}
        </Row>
      );
  }
}

function ChangedStep({ was, step, fields }: Extract<PlanChange, { type: "changed" }>): ReactNode {
  const names = use(StepNames);
  const show = (of: Step, field: Exclude<keyof StepFields, "title">): string => {
    if (field === "files") return listed(of.files);
    if (field === "once") return of.once ? exactText(of.check ?? "") : "";
    if (field === "check") return exactText(of.check ?? "");
    if (field === "details" || field === "phase") return of[field] ?? "";
    if (field === "optional") return of.optional ? t.step.optional : "";
    if (!of.after) return t.after.all;
    return listed(of.after.map((id) => names.get(id)?.title ?? id)) || t.after.none;
  };
  const others = fields.filter((field) => field !== "title");
  return (
    <Row kind="changed" title={<Words was={was.title} now={step.title} />}>
      {others.map((field) => (
        <Part
          key={field}
          label={t.step[field]}
          was={show(was, field)}
          now={show(step, field)}
          code={field !== "details"}
        />
      ))}
    </Row>
  );
}

function Row({
  kind,
  title,
  children,
}: {
  kind: keyof typeof MARKS;
  title: ReactNode;
  children?: ReactNode;
}): ReactNode {
  return (
    <li className={kind}>
      <span className="change-mark" role="img" aria-label={t.changes[kind]}>
        {MARKS[kind]}
      </span>
      <div>
        <p>{title}</p>
        {children}
      </div>
    </li>
  );
}

/** Commands and globs are approved by people, so each is shown whole rather than word by word. */
function Part({ label, was, now, code }: { label: string; was: string; now: string; code: boolean }): ReactNode {
  if (was === now) return null;
  return (
    <p className="as-typed">
      <span className="hint">{label} </span>
      {code ? (
        <code>
          <Replaced was={was} now={now} />
        </code>
      ) : (
        <Words was={was} now={now} />
      )}
    </p>
  );
}

function Words(texts: { was: string; now: string }): ReactNode {
  const [was, now] = [visibleText(texts.was), visibleText(texts.now)];
  const parts = changedWords(was, now);
  if (!parts) return <Replaced was={was} now={now} />;
  return parts.map(({ kind, text }, index) => {
    const Tag = TAGS[kind];
    // biome-ignore lint/suspicious/noArrayIndexKey: a word's place is its identity
    return <Tag key={index}>{text}</Tag>;
  });
}

function Replaced({ was, now }: { was: string; now: string }): ReactNode {
  return (
    <>
      {was && <del>{was}</del>}
      {was && now && " → "}
      {now && <ins>{now}</ins>}
    </>
  );
}

function listed(items: string[] | undefined): string {
  return exactList(items ?? []);
}
