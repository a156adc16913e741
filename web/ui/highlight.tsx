import { common, createLowlight } from "lowlight";
import { createElement, Fragment, type ReactNode } from "react";

const MAX_LENGTH = 30_000;

const lowlight = createLowlight(common);

type Node = ReturnType<typeof lowlight.highlight>["children"][number];

export default function Highlight({ code, language }: { code: string; language: string }): ReactNode {
  if (code.length > MAX_LENGTH || !lowlight.registered(language)) return code;
  return createElement(Fragment, null, ...lowlight.highlight(language, code).children.map(draw));
}

function draw(node: Node): ReactNode {
  if (node.type === "text") return node.value;
  if (node.type !== "element") return null;
  const className = [node.properties.className].flat().join(" ");
  return createElement("span", { className }, ...node.children.map(draw));
}
