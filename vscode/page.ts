import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { Uri, type Webview } from "vscode";

/** The panel's own page, with its files taken from `assets`. It can reach no address, not even the server's. */
export function pageHtml(webview: Webview, assets: Uri, folder: string): string {
  const own = webview.cspSource;
  const policy = [
    "default-src 'none'",
    `script-src ${own}`,
    `style-src ${own}`,
    `font-src ${own}`,
    `img-src ${own} data:`,
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",
  ];
  const head = [
    `<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">`,
    `<meta name="folder" content="${encodeURIComponent(folder)}">`,
    // The editor loads a page again only if its text is new.
    `<!-- ${randomUUID()} -->`,
  ];
  return readFileSync(Uri.joinPath(assets, "index.html").fsPath, "utf8")
    .replaceAll(/(?<=href="|src=")\/([^"]+)/g, (_, name) => webview.asWebviewUri(Uri.joinPath(assets, name)).toString())
    .replace("<head>", () => `<head>${head.join("")}`);
}
