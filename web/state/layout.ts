import * as z from "zod";
import { keptObservable } from "./observable.ts";

/** Whether the plan is open in the side pane, rather than listed above the input box. One choice for all sessions. */
export const planInPane = keptObservable("plan-in-pane", z.boolean(), false);
