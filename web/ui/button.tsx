import type { LucideIcon } from "lucide-react";
import type { ComponentProps, MouseEvent, ReactNode } from "react";
import { useAct } from "../state/hooks.ts";

interface ButtonProps extends ComponentProps<"button"> {
  look?: "primary" | "plain" | "quiet" | "danger";
  icon?: LucideIcon;
  /** In place of `onClick`: runs once at a time, and a failure is shown. */
  action?: () => unknown;
  /** Like `disabled`, but the button keeps the focus. */
  off?: boolean;
}

export function Button({ look = "plain", icon: Icon, action, off, ...props }: ButtonProps): ReactNode {
  const [busy, run] = useAct();
  const { className = "", children, onClick = action && (() => void run(action)), ...rest } = props;
  return (
    <button
      type="button"
      {...rest}
      className={`button ${look} ${className}`}
      aria-disabled={off || busy || undefined}
      onClick={off ? (event) => event.preventDefault() : onClick}
    >
      {Icon && <Icon />}
      {children}
    </button>
  );
}

export function IconButton({ label, className = "", ...props }: ButtonProps & { label: string }): ReactNode {
  return <Button look="quiet" title={label} aria-label={label} {...props} className={`square ${className}`} />;
}

/** As `onClickCapture`: ignores the second click of a double click, which would land on whatever the first one brought up. */
export function ignoreSecondClick(event: MouseEvent): void {
  if (event.detail > 1) event.stopPropagation();
}
