import { type ReactNode, useCallback, useState } from "react";
import type { Rule } from "../../src/session/events.ts";
import { t } from "../i18n/index.ts";
import { useAct, useRefreshed, useUnsent } from "../state/hooks.ts";
import { useObservable } from "../state/observable.ts";
import { useProject } from "../state/project.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { ConfirmDelete } from "../ui/dialog.tsx";
import { Field } from "../ui/fields.tsx";
import { BookIcon, TrashIcon } from "../ui/icons.ts";
import { Blank } from "./blank.tsx";
import { NoticeBar } from "./notice-bar.tsx";
import { Page } from "./page.tsx";
import { useSearchedList } from "./searched-list.tsx";

export function RulesPage(): ReactNode {
  const { api } = useProject();
  const { value: rules, error, reload } = useRefreshed(useCallback(() => api.rules(), [api]));
  const { search, shown, more } = useSearchedList(
    rules?.toReversed() ?? [],
    t.rules.search,
    (rule) => `${rule.about ?? ""} ${rule.text}`,
  );
  const [deleting, setDeleting] = useState<Rule>();
  return (
    <Page title={t.rules.title}>
      <div className="scroller">
        <div className="column rules">
          <p className="lead">{t.rules.intro}</p>
          <NewRule add={(rule) => api.addRule(rule).then(reload)} />
          <NoticeBar />
          {error && <p className="notice error">{error}</p>}
          {rules?.length === 0 && <Blank icon={BookIcon} {...t.rules.empty} />}
          {search}
          <ul aria-label={t.rules.title}>
            {shown.map((rule) => (
              <li key={rule.id}>
                <p className="as-typed" dir="auto">
                  {rule.text}
                </p>
                {rule.about && <span className="tag one-line">{rule.about}</span>}
                <IconButton icon={TrashIcon} label={t.rules.delete} onClick={() => setDeleting(rule)} />
              </li>
            ))}
          </ul>
          {more}
        </div>
      </div>
      {deleting && (
        <ConfirmDelete
          title={t.rules.deleteTitle}
          action={() => api.removeRule(deleting.id).finally(reload)}
          onClose={() => setDeleting(undefined)}
        >
          {deleting.text}
        </ConfirmDelete>
      )}
    </Page>
  );
}

function NewRule({ add }: { add(rule: Omit<Rule, "id">): Promise<void> }): ReactNode {
  const { base } = useProject().api;
  const unsent = { text: useUnsent(`rule in ${base}`), about: useUnsent(`rule's subject in ${base}`) };
  const [text, about] = [useObservable(unsent.text), useObservable(unsent.about)];
  const [, run] = useAct();
  const submit = (): void => {
    if (!text.trim()) return;
    void run(async () => {
      await add({ text: text.trim(), about: about.trim() || undefined });
      unsent.text.set("");
      unsent.about.set("");
    });
  };
  const { rule, subject } = t.rules;
  return (
    <form className="new-rule" aria-label={t.rules.add}>
      <Field {...rule} tidied={false} value={text} onChange={unsent.text.set} onEnter={submit} />
      <Field {...subject} tidied={false} value={about} onChange={unsent.about.set} onEnter={submit} />
      <Button look="primary" off={!text.trim()} onClick={submit}>
        {t.rules.add}
      </Button>
    </form>
  );
}
