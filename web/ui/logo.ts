/** Beside the script, since in an editor the page's own address is not the server's. */
export const LOGO = new URL("icon.svg", import.meta.url).href;
