import { host } from "../host/host.ts";

/** Opens the browser's file dialog. Cancelling gives no files. */
export function chooseFiles(accept: string, multiple = false): Promise<File[]> {
  const input = Object.assign(document.createElement("input"), { type: "file", accept, multiple });
  return new Promise((resolve) => {
    input.onchange = input.oncancel = () => resolve([...(input.files ?? [])]);
    input.click();
  });
}

export async function download(name: string, content: Blob): Promise<void> {
  if (host) return host.postMessage({ type: "save", name, bytes: new Uint8Array(await content.arrayBuffer()) });
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}
