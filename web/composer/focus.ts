import { useEffect } from "react";
import { host } from "../host/host.ts";

export const MESSAGE_BOX_ID = "message";

/** On a touch screen, the focus would bring up the keyboard. */
const HAS_KEYBOARD = !matchMedia("(pointer: coarse)").matches;

/** In an editor the page is a frame, which would take the focus from the file that the user is typing in. */
export function mayTakeFocus(): boolean {
  return HAS_KEYBOARD && (!host || document.hasFocus());
}

export function focusMessageBox(): void {
  if (mayTakeFocus()) document.getElementById(MESSAGE_BOX_ID)?.focus();
}

/** Many buttons disappear once they have worked: Save, Stop, an answer. The focus then goes to the message box. */
export function useFocusRescue(): void {
  useEffect(() => {
    let last: EventTarget | null = null;
    const remember = ({ target }: FocusEvent): void => {
      last = target;
    };
    const observer = new MutationObserver(() => {
      if (!(last instanceof Element) || last.isConnected || last.closest(".menu")) return;
      last = null;
      if (document.activeElement === document.body && getSelection()?.isCollapsed) focusMessageBox();
    });
    observer.observe(document.body, { childList: true, subtree: true });
    addEventListener("focusin", remember);
    return () => {
      observer.disconnect();
      removeEventListener("focusin", remember);
    };
  }, []);
}
