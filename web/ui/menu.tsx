import * as Dropdown from "@radix-ui/react-dropdown-menu";
import type { LucideIcon } from "lucide-react";
import { createContext, type ReactNode, use, useRef } from "react";
import { act } from "../state/notice.ts";
import { CheckIcon } from "./icons.ts";

type Action = () => unknown;

const ChooseContext = createContext<(action: Action) => void>(() => {});

interface MenuProps extends Pick<Dropdown.DropdownMenuContentProps, "side" | "align"> {
  trigger: ReactNode;
  children: ReactNode;
  onOpen?: () => void;
}

/** The chosen action runs once the menu has given the focus back, so that what it opens can take it. */
export function Menu({ trigger, children, onOpen, side = "bottom", align = "end" }: MenuProps): ReactNode {
  const chosen = useRef<Action>(undefined);
  const choose = (action: Action): void => {
    chosen.current = action;
  };
  const runChosen = (): void => {
    const action = chosen.current;
    // The library gives the focus back just after this call.
    if (action) queueMicrotask(() => act(action));
    chosen.current = undefined;
  };
  return (
    <Dropdown.Root modal={false} onOpenChange={(open) => open && onOpen?.()}>
      <Dropdown.Trigger asChild>{trigger}</Dropdown.Trigger>
      <Dropdown.Portal>
        <Dropdown.Content
          className="menu"
          side={side}
          align={align}
          sideOffset={6}
          collisionPadding={8}
          loop
          onCloseAutoFocus={runChosen}
        >
          <ChooseContext value={choose}>{children}</ChooseContext>
        </Dropdown.Content>
      </Dropdown.Portal>
    </Dropdown.Root>
  );
}

interface Entry {
  icon?: LucideIcon;
  label: string;
  hint?: string;
}

export function MenuItem(props: Entry & { action: Action; danger?: boolean; off?: boolean }): ReactNode {
  const choose = use(ChooseContext);
  return (
    <Dropdown.Item
      className={props.danger ? "menu-item danger" : "menu-item"}
      disabled={props.off}
      onSelect={() => choose(props.action)}
    >
      <EntryText {...props} />
    </Dropdown.Item>
  );
}

interface ChoicesProps<Value> {
  label: string;
  value: Value;
  options: (Entry & { value: Value })[];
  onChange(value: Value): void;
  /** Runs once a choice has closed the menu. */
  afterwards?: Action;
  /** A setting beside the menu's actions: drawn as one row, and choosing keeps the menu open. */
  setting?: boolean;
}

export function MenuChoices<Value extends string | number>(props: ChoicesProps<Value>): ReactNode {
  const { label, value, options, onChange, afterwards, setting } = props;
  const choose = use(ChooseContext);
  return (
    <Dropdown.RadioGroup className={setting ? "menu-setting" : undefined} aria-label={label} value={`${value}`}>
      {setting && <Dropdown.Label>{label}</Dropdown.Label>}
      {options.map((option) => (
        <Dropdown.RadioItem
          key={option.value}
          className="menu-item"
          value={`${option.value}`}
          onSelect={(event) => {
            if (setting) event.preventDefault();
            if (afterwards) choose(afterwards);
            onChange(option.value);
          }}
        >
          <EntryText {...option} />
          {!setting && option.value === value && <CheckIcon />}
        </Dropdown.RadioItem>
      ))}
    </Dropdown.RadioGroup>
  );
}

export function MenuSeparator(): ReactNode {
  return <Dropdown.Separator className="menu-separator" />;
}

export function MenuNote({ children }: { children: ReactNode }): ReactNode {
  return <Dropdown.Label className="menu-note">{children}</Dropdown.Label>;
}

function EntryText({ icon: Icon, label, hint }: Entry): ReactNode {
  return (
    <>
      {Icon && <Icon />}
      <span className="menu-text">
        {label}
        {hint && <small>{hint}</small>}
      </span>
    </>
  );
}
