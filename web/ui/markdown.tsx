import { decodeHTMLStrict } from "entities/decode";
import type { MarkedToken, Token, Tokens } from "marked";
import { createElement, Fragment, memo, type ReactNode } from "react";
import { markdownMayHide, visibleText } from "../../src/text/display.ts";
import { Code, Literal } from "./code.tsx";
import { tokenize } from "./tokenize.ts";

/** What is nested deeper is shown as it was typed. */
const MAX_DEPTH = 24;

const SAFE_PROTOCOLS = ["http:", "https:", "mailto:"];

interface MarkdownProps {
  text: string;
  /** For what a person approves: shown as typed, if Markdown would leave any of it out. */
  whole?: boolean;
}

/** Elements are made from tokens, never from HTML: markup stays text, and an image is only a link. */
export const Markdown = memo(function Markdown({ text: written, whole }: MarkdownProps): ReactNode {
  const text = visibleText(written);
  const tokens = whole && markdownMayHide(text) ? undefined : tokenize(text);
  return (
    <div className="markdown" dir="auto">
      {tokens ? draw(tokens, 0) : <p className="as-typed">{text}</p>}
    </div>
  );
});

/** Children are spread as arguments, so that they need no React keys. */
function element(type: string | typeof Fragment, props: object | null, children: ReactNode[]): ReactNode {
  return createElement(type, props, ...children);
}

function draw(tokens: Token[], depth: number): ReactNode {
  // Only extensions make other tokens, and there are none.
  const nodes = tokens.map((token) => (depth < MAX_DEPTH ? drawToken(token as MarkedToken, depth + 1) : token.raw));
  return element(Fragment, null, nodes);
}

function drawToken(token: MarkedToken, depth: number): ReactNode {
  switch (token.type) {
    case "text":
      return token.tokens ? draw(token.tokens, depth) : visibleText(decodeHTMLStrict(token.text));
    case "escape":
      return token.text;
    case "html":
      return token.block ? <p className="as-typed">{token.text.trimEnd()}</p> : token.text;
    case "paragraph":
      return <p>{draw(token.tokens, depth)}</p>;
    case "heading":
      // Headings are shifted down, since the page itself uses h1 and h2.
      return element(`h${Math.min(token.depth + 2, 6)}`, null, [draw(token.tokens, depth)]);
    case "strong":
    case "em":
    case "del":
    case "blockquote":
      return element(token.type, null, [draw(token.tokens, depth)]);
    case "br":
    case "hr":
      return element(token.type, null, []);
    case "codespan":
      return <Literal>{token.text}</Literal>;
    case "code":
      return <Code code={token.text} language={token.lang?.match(/^[\w+#-]+/)?.[0]} />;
    case "link":
      return link(token.autolink ? token.href : decodeHTMLStrict(token.href), draw(token.tokens, depth));
    case "image":
      return link(token.href, token.text || token.href);
    case "list":
      return element(token.ordered ? "ol" : "ul", { start: token.ordered ? token.start : undefined }, [
        draw(token.items, depth),
      ]);
    case "list_item":
      return <li className={token.task ? "task" : undefined}>{draw(token.tokens, depth)}</li>;
    case "checkbox":
      return token.checked ? "☑ " : "☐ ";
    case "table":
      return table(token, depth);
    case "space":
    case "def":
      return null;
  }
}

function link(href: string, content: ReactNode): ReactNode {
  const url = URL.canParse(href) ? new URL(href) : undefined;
  if (!url || !SAFE_PROTOCOLS.includes(url.protocol)) return content;
  return (
    <a href={url.href} title={url.href} target="_blank" rel="noopener noreferrer">
      {content}
    </a>
  );
}

function table({ header, rows }: Tokens.Table, depth: number): ReactNode {
  const cell = ({ header, align, tokens }: Tokens.TableCell): ReactNode =>
    element(header ? "th" : "td", { style: { textAlign: align } }, [draw(tokens, depth)]);
  const row = (cells: Tokens.TableCell[]): ReactNode => element("tr", null, cells.map(cell));
  return (
    <div className="table" tabIndex={0}>
      <table>
        <thead>{row(header)}</thead>
        {element("tbody", null, rows.map(row))}
      </table>
    </div>
  );
}
