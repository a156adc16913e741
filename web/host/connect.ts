import { flushSync } from "react-dom";
import { ownApi, tourApi } from "../client/api.ts";
import { focusMessageBox } from "../composer/focus.ts";
import { openPlanFile } from "../plan/transfer.ts";
import { diffEditor, reviewed } from "../review/open.ts";
import { act } from "../state/notice.ts";
import { hrefOf, navigate, route } from "../state/route.ts";
import { attachedTexts } from "./attached-texts.tsx";
import { host, onHostMessage } from "./host.ts";

/** In an editor: goes back to the page that was last shown for the folder, and takes the editor's commands. */
export function connectHost(): void {
  if (!host) return;
  // The editor's styles for a plain page would show through the panel's.
  document.getElementById("_defaultStyles")?.remove();
  const folder = document.querySelector("meta[name=folder]")?.getAttribute("content") ?? "";
  history.replaceState(null, "", host.getState()?.[folder] ?? "#/");
  route.subscribe(() => host?.setState({ ...host.getState(), [folder]: hrefOf(route.get()) }));
  addEventListener("focus", passFocusOn);
  addEventListener("click", followOwnLink, true);
  diffEditor.set((file) =>
    host?.postMessage({ type: "open_diff", base: (route.get().tour ? tourApi : ownApi).base, ...file }),
  );
  onHostMessage((message) => {
    if (message.type === "open_plan") void act(() => openPlanFile(ownApi, new Blob([message.bytes]), message.path));
    if (message.type === "open_session")
      navigate(message.id ? { page: "session", id: message.id } : { page: "new" }, false);
    if (message.type === "attach") {
      const { name, text } = message;
      attachedTexts.set([...attachedTexts.get().filter((other) => other.name !== name), { kind: "text", name, text }]);
      if (route.get().page === "rules") navigate({ page: "new" });
      // The review would cover the message box.
      flushSync(() => reviewed.set(undefined));
      focusMessageBox();
    }
  });
  host.postMessage({ type: "ready" });
}

/** A click from the editor on a menu's button brings the focus too, and the menu would close if it went elsewhere. */
function passFocusOn(): void {
  if (document.activeElement === document.body && !document.querySelector(".menu")) focusMessageBox();
}

/** The editor would take a link to a fragment for a place to scroll to. */
function followOwnLink(event: MouseEvent): void {
  const href = event.target instanceof Element && event.target.closest("a[href^='#/']")?.getAttribute("href");
  if (!href) return;
  event.preventDefault();
  history.replaceState(null, "", href);
  dispatchEvent(new HashChangeEvent("hashchange"));
}
