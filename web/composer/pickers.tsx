import { type ReactNode, useEffect, useState } from "react";
import { EFFORTS, type Effort } from "../../src/session/effort.ts";
import type { Mode } from "../../src/session/events.ts";
import { connecting } from "../connect/open.ts";
import { t } from "../i18n/index.ts";
import { useProject } from "../state/project.ts";
import { route } from "../state/route.ts";
import { Button } from "../ui/button.tsx";
import { AskText } from "../ui/dialog.tsx";
import { BotIcon, ChatIcon, ChevronDownIcon, ListIcon } from "../ui/icons.ts";
import { Menu, MenuChoices, MenuItem, MenuNote, MenuSeparator } from "../ui/menu.tsx";
import { focusMessageBox } from "./focus.ts";

const MODES: Mode[] = ["chat", "plan", "agent"];
const NEXT_MODE: Record<Mode, Mode> = { chat: "plan", plan: "agent", agent: "chat" };
const ICONS = { chat: ChatIcon, plan: ListIcon, agent: BotIcon };
const SHORTCUT = /Mac|iPhone|iPad/.test(navigator.userAgent) ? "⌘ ." : "Ctrl + .";

export function ModePicker({ mode, onChange }: { mode: Mode; onChange(mode: Mode): void }): ReactNode {
  useEffect(() => {
    const cycle = (event: KeyboardEvent): void => {
      // On a Cyrillic layout the period key types a letter, so it is also matched by its physical position.
      const isPeriod = event.key === "." || (event.code === "Period" && !/^[ -~]$/.test(event.key));
      if (!isPeriod || !(event.ctrlKey || event.metaKey) || event.altKey || event.repeat) return;
      // Behind a dialog, the change would pause a run unseen.
      if (document.querySelector("dialog[open]")) return;
      event.preventDefault();
      onChange(NEXT_MODE[mode]);
    };
    addEventListener("keydown", cycle);
    return () => removeEventListener("keydown", cycle);
  }, [mode, onChange]);

  const { label } = t.modes[mode];
  const trigger = (
    <Button
      className="mode-picker"
      icon={ICONS[mode]}
      aria-label={`${t.composer.mode}: ${label}`}
      aria-keyshortcuts="Control+. Meta+."
    >
      <span aria-live="polite">{label}</span>
      <ChevronDownIcon />
    </Button>
  );
  const options = MODES.map((value) => ({ value, icon: ICONS[value], ...t.modes[value] }));
  return (
    <Menu trigger={trigger} side="top" align="start">
      <MenuChoices
        label={t.composer.mode}
        value={mode}
        options={options}
        onChange={onChange}
        afterwards={focusMessageBox}
      />
      <MenuSeparator />
      <MenuNote>
        <kbd>{SHORTCUT}</kbd> {t.composer.cycles}
      </MenuNote>
    </Menu>
  );
}

interface ModelPickerProps {
  model: string | undefined;
  effort: Effort | undefined;
  onChange(model: string): void;
  onEffort(effort: Effort): void;
}

export function ModelPicker(props: ModelPickerProps): ReactNode {
  const { details, reload } = useProject();
  const { tour } = route.get();
  const [asking, setAsking] = useState(false);
  const model = props.model ?? details?.models.current;
  if (!model) return null;
  const options = [...new Set([...(details?.models.available ?? []), model])].map((value) => ({ value, label: value }));
  const trigger = (
    <Button look="quiet" className="model-picker" aria-label={`${t.composer.model}: ${model}`}>
      <span className="one-line">{model}</span>
      <ChevronDownIcon />
    </Button>
  );
  return (
    <>
      <Menu trigger={trigger} side="top" align="start" onOpen={reload}>
        <MenuChoices
          label={t.composer.model}
          value={model}
          options={options}
          onChange={props.onChange}
          afterwards={focusMessageBox}
        />
        <MenuSeparator />
        {/* With no model set up, no other name could work. */}
        {details?.models.ready && <MenuItem label={`${t.composer.otherModel}…`} action={() => setAsking(true)} />}
        {!tour && (
          <MenuItem
            label={`${t.connect.title}…`}
            action={() => connecting.set({ chosen: props.model, choose: props.onChange })}
          />
        )}
        <MenuSeparator />
        <MenuChoices
          setting
          label={t.composer.effort}
          value={props.effort ?? details?.models.effort ?? "auto"}
          options={EFFORTS.map((value) => ({ value, label: value }))}
          onChange={props.onEffort}
        />
      </Menu>
      {asking && (
        <AskText
          title={t.composer.otherModel}
          label={t.composer.model}
          initial={model}
          action={props.onChange}
          onClose={() => setAsking(false)}
        >
          {t.composer.modelHint}
        </AskText>
      )}
    </>
  );
}
