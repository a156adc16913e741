import type { ReactNode } from "react";
import { visibleLine } from "../../src/text/display.ts";
import { t } from "../i18n/index.ts";
import { useSession } from "../state/session.ts";
import { DiffIcon, HistoryIcon } from "../ui/icons.ts";
import { StepLabel } from "./changes.tsx";
import type { ReviewedPlan } from "./history.ts";
import { openPlace, type Place } from "./open.ts";

interface Entry {
  place: Place;
  current: boolean;
  text: string;
  label: ReactNode;
}

/** What there is to review: a list beside the changes, or a drop-down above them where the page is narrow. */
export function Contents({ plans, place }: { plans: ReviewedPlan[]; place: Place }): ReactNode {
  const { id } = useSession();
  const all: Entry = {
    place: {},
    current: !place.step && !place.revision,
    text: t.diff.all,
    label: (
      <>
        <DiffIcon /> {t.diff.all}
      </>
    ),
  };
  const groups = plans.map((plan) => ({ key: plan.number, title: titleOf(plan), entries: entriesOf(plan, place) }));
  const flat = [all, ...groups.flatMap(({ entries }) => entries)];
  const link = (entry: Entry): ReactNode => (
    <button
      key={entry.text}
      type="button"
      className="nav-link"
      aria-current={entry.current || undefined}
      onClick={() => openPlace(id, entry.place)}
    >
      {entry.label}
    </button>
  );
  const option = (entry: Entry): ReactNode => (
    <option key={entry.text} value={flat.indexOf(entry)}>
      {entry.text}
    </option>
  );
  return (
    <nav className="review-contents" aria-label={t.review.contents}>
      <div>
        {link(all)}
        {groups.map(({ key, title, entries }) => (
          <section key={key}>
            <h3 className="nav-heading one-line">{title}</h3>
            {entries.map(link)}
          </section>
        ))}
      </div>
      <select
        aria-label={t.review.contents}
        value={flat.findIndex(({ current }) => current)}
        onChange={({ target }) => openPlace(id, flat[Number(target.value)]?.place)}
      >
        {option(all)}
        {groups.map(({ key, title, entries }) => (
          <optgroup key={key} label={title}>
            {entries.map(option)}
          </optgroup>
        ))}
      </select>
    </nav>
  );
}

function titleOf({ number, title, earlier }: ReviewedPlan): string {
  return [earlier ? t.review.earlierPlan(number) : t.plan.label, visibleLine(title)].filter(Boolean).join(" · ");
}

function entriesOf({ steps, revisions }: ReviewedPlan, place: Place): Entry[] {
  const text = t.review.revisions(revisions.length);
  return [
    ...steps.map((step) => ({
      place: { step: step.name },
      current: place.step === step.name,
      text: `${step.number}. ${visibleLine(step.step.title)}`,
      label: <StepLabel {...step} />,
    })),
    {
      place: { revision: revisions.at(-1)?.plan.revision },
      current: revisions.some(({ plan }) => plan.revision === place.revision),
      text,
      label: (
        <>
          <HistoryIcon /> {text}
        </>
      ),
    },
  ];
}
