import { test } from "vitest";
import { put } from "../support/folders.ts";
import { BEND, DO_BEND, DO_NOTE, greetingProject, LIMIT_FILES, NOTE, publish } from "../support/greeting.ts";
import { KEY, openTerminal } from "./terminal.ts";

test("changed tests are shown and accepted, and a check that fails later can be retired", async () => {
  const project = await greetingProject([publish([BEND, NOTE]), ...DO_BEND, ...DO_NOTE], LIMIT_FILES);
  const terminal = await openTerminal(project);
  terminal.enter("Raise it");
  await terminal.choose("In this session");
  await terminal.shows(/Changed tests \(step 1\), for you to review[\s\S]*\+grep -qx 1 limit[\s\S]*The check passes/);
  await terminal.shows(/Completed · 2 of 2 · 1 verified, 1 proved\n.*\/accept accepts them\n.*\/retry 1/);
  terminal.press(KEY.ctrl("p"), KEY.enter);
  await terminal.choose("Accept its changed tests");
  await terminal.shows("2 verified, 1 proved");
  await terminal.hides("/accept");

  put(project.cwd, { limit: "3\n" });
  terminal.enter("/verify");
  await terminal.shows(/check sh test\/limit.sh \(failed\)[\s\S]*The check fails for step 1/);
  terminal.enter("/once 1");
  await terminal.shows(/2 verified, 1 proved\n +Not checked again \(step 1\): its check was retired/);
});
