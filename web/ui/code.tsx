import { lazy, memo, type ReactNode, Suspense, useEffect, useState } from "react";
import { exactList, exactText, visibleText } from "../../src/text/display.ts";
import { t } from "../i18n/index.ts";
import { Boundary } from "./boundary.tsx";
import { IconButton } from "./button.tsx";
import { CheckIcon, CopyIcon } from "./icons.ts";

const COPIED_MS = 1500;

// The grammars are a third of the panel's code, so they come with the first block that needs them.
const Highlight = lazy(() => import("./highlight.tsx"));

interface CodeProps {
  code: string;
  language?: string;
  /** Show all of it, wrapped: for what a person is asked to approve. */
  whole?: boolean;
}

export const Code = memo(function Code({ code, language, whole }: CodeProps): ReactNode {
  const text = visibleText(code).replace(/\n$/, "");
  return (
    <div className={whole ? "code whole" : "code"}>
      <pre tabIndex={whole ? undefined : 0}>
        <code>
          <Boundary fallback={text}>
            <Suspense fallback={text}>{language ? <Highlight code={text} language={language} /> : text}</Suspense>
          </Boundary>
        </code>
      </pre>
      {!whole && <CopyButton text={text} />}
    </div>
  );
});

/** A command or a path within a line, with nothing in it that could hide or reorder its text. */
export function Literal({ children }: { children: string }): ReactNode {
  return <code className="literal">{exactText(children)}</code>;
}

export function LiteralList({ items }: { items: string[] }): ReactNode {
  return <code className="literal">{exactList(items)}</code>;
}

function CopyButton({ text }: { text: string }): ReactNode {
  const [copied, setCopied] = useState(false);
  useEffect(() => {
    const timer = copied ? setTimeout(() => setCopied(false), COPIED_MS) : undefined;
    return () => clearTimeout(timer);
  }, [copied]);
  const copy = (): Promise<void> => navigator.clipboard.writeText(text).then(() => setCopied(true));
  return <IconButton icon={copied ? CheckIcon : CopyIcon} label={copied ? t.copied : t.copy} action={copy} />;
}
