import * as z from "zod";
import { zodTool } from "../engine/calls/define-tool.ts";

export const fetchUrlTool = zodTool({
  name: "fetch_url",
  description: "Read a web page as text. The user is asked once for each host.",
  effect: "lookup",
  args: z.object({ url: z.string().min(1) }),
  async prepare(args, { granted, signal }) {
    const { fetchPage, webAddress } = await import("./web-page.ts");
    const url = webAddress(args.url);
    if (typeof url === "string") return { ok: false, text: url };
    return {
      consent: granted.hosts.includes(url.host) ? undefined : { kind: "host", host: url.host, url: url.href },
      run: () => fetchPage(url, { signal }),
    };
  },
});
