import * as z from "zod";

// Zod probes for `eval` when a schema is made, and the content policy reports that. So this is imported first.
z.config({ jitless: true });
