// The panel's tests are one file to the runner, so that they share one browser.
import { afterAll } from "vitest";
import "./conversation.ts";
import "./composing.ts";
import "./requests.ts";
import "./editing.ts";
import "./pane.ts";
import "./editing-under-way.ts";
import "./starting.ts";
import "./running.ts";
import "./proof.ts";
import "./review.ts";
import "./keyboard.ts";
import "./sessions.ts";
import "./catching-up.ts";
import "./looks.ts";
import "./connecting.ts";
import "./notices.ts";
import { closeBrowser } from "./support.ts";

afterAll(closeBrowser);
