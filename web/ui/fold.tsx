import { type ReactNode, useState } from "react";
import { ChevronRightIcon } from "./icons.ts";

interface FoldProps {
  summary: ReactNode;
  children: ReactNode;
  className?: string;
  startOpen?: boolean;
}

/** What is inside is not rendered until it is asked for. */
export function Fold({ summary, children, className = "", startOpen = false }: FoldProps): ReactNode {
  const [open, setOpen] = useState(startOpen);
  return (
    <details className={`fold ${className}`} open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        {summary}
        <ChevronRightIcon className="fold-mark" />
      </summary>
      {open && <div className="fold-body">{children}</div>}
    </details>
  );
}
