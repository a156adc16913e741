import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { Markdown } from "../ui/markdown.tsx";

interface BlankProps {
  icon: LucideIcon;
  title: string;
  text: string;
  children?: ReactNode;
}

/** Where there is nothing to show: why, and what to do. */
export function Blank({ icon: Icon, title, text, children }: BlankProps): ReactNode {
  return (
    <div className="blank">
      <Icon />
      <h2>{title}</h2>
      <Markdown text={text} />
      {children}
    </div>
  );
}
