import { join } from "node:path";
import { expect, test } from "vitest";
import { git, repository } from "../support/folders.ts";
import {
  DO_GREET,
  DO_NOTE,
  finish,
  GREET,
  greetingProject,
  held,
  move,
  NOTE,
  publish,
  SIGN,
  TASK,
  tag,
  write,
} from "../support/greeting.ts";
import { faultsOf, openEditor } from "./editor.ts";

async function opened(script, files = {}) {
  const project = await greetingProject(script, files);
  const editor = await openEditor(project);
  return { project, editor, session: await editor.newSession() };
}

const statuses = ({ entries }) => entries.map(({ status }) => status).join(" ");
const modeOf = ({ configOptions }) => configOptions.find(({ id }) => id === "mode").currentValue;

test("the schema check finds a message that is off the protocol", () => {
  const update = (content) => ({
    jsonrpc: "2.0",
    method: "session/update",
    params: { sessionId: "a", update: content },
  });
  expect(faultsOf(update({ sessionUpdate: "current_mode_update", currentModeId: "plan" }), new Map())).toEqual([]);
  expect(faultsOf(update({ sessionUpdate: "current_mode_update", modeId: "plan" }), new Map())).toHaveLength(1);
  expect(faultsOf({ jsonrpc: "2.0", id: 1, result: {} }, new Map([[1, "session/prompt"]]))).toHaveLength(1);
});

test("a plan is made, approved as a mode switch, and carried out in the same turn", async () => {
  const { project, editor, session } = await opened([
    { ...publish(), text: "Here is a plan." },
    ...DO_GREET,
    ...DO_NOTE,
  ]);
  expect(session.modes.availableModes.map(({ id }) => id)).toEqual(["chat", "plan", "agent"]);
  expect([session.modes.currentModeId, modeOf(session)]).toEqual(["plan", "plan"]);

  const turn = session.prompt(TASK);
  const implement = await editor.permission();
  expect(implement.toolCall).toMatchObject({ kind: "switch_mode", rawInput: { revision: 1 } });
  expect(implement.toolCall.content[0].content.text).toContain(GREET.check);
  expect(project.read("hello.txt")).toBe("hello you\n");
  implement.choose("implement");
  expect(await turn).toBe("end_turn");

  expect(editor.of("plan").map(statuses)).toEqual([
    "pending pending",
    "in_progress pending",
    "completed pending",
    "completed in_progress",
    "completed completed",
  ]);
  expect(editor.of("plan").at(-1).entries[0]._meta.waymark).toEqual({
    id: "greet",
    proved: true,
    status: "completed",
    verified: true,
  });
  expect(editor.of("current_mode_update").map(({ currentModeId }) => currentModeId)).toEqual(["agent"]);
  expect(modeOf(editor.of("config_option_update").at(-1))).toBe("agent");
  const [hello, note] = ["hello.txt", "note.txt"].map((path) => join(project.cwd, path));
  expect(editor.calls()).toMatchObject([
    { kind: "switch_mode", status: "completed" },
    { kind: "read", status: "completed", title: "Read hello.txt", locations: [{ path: hello }] },
    {
      kind: "edit",
      locations: [{ path: hello, line: 1 }],
      content: [{ type: "diff", path: hello, oldText: "hello you\n", newText: "hello world\n" }],
    },
    { kind: "execute", status: "completed", title: `Check: ${GREET.check}` },
    { kind: "edit", content: [{ type: "diff", path: note, oldText: null, newText: "noted\n" }] },
    { kind: "execute", status: "completed" },
  ]);
  expect(editor.said().match(/Here is a plan\./g)).toHaveLength(1);
  expect(editor.said("agent_thought")).toContain("Using edit_file\n\nNext: go on");
  expect(editor.said("user_message")).toBe("");
  expect(await editor.close()).toMatchObject({ code: 0, stderr: "" });
});

test("after Keep planning, yes only asks again, and a message in Agent mode does", async () => {
  const { project, editor, session } = await opened([publish([GREET]), ...DO_GREET]);
  for (const text of [TASK, "yes"]) {
    const turn = session.prompt(text);
    (await editor.permission()).choose("keep_planning");
    await turn;
  }
  expect(project.model.requests).toHaveLength(1);
  await session.setMode("agent");
  await session.prompt("Go ahead");
  expect(project.read("hello.txt")).toBe("hello world\n");
});

test("approving a revision that has been replaced is refused, with the difference", async () => {
  const { project, editor, session } = await opened([publish(), publish([GREET, NOTE, SIGN])]);
  const turn = session.prompt(TASK);
  const implement = await editor.permission();
  await project.run(["plan", "Sign it too", "--session", session.id]);
  implement.choose("implement");
  await expect(turn).rejects.toThrow("+ Sign it");
  expect(editor.calls()).toMatchObject([{ kind: "switch_mode", status: "failed" }]);
  expect(await project.plan()).toMatchObject({ revision: 2, status: "ready" });
});

test("the mode that is reported, in either form, is the mode that is enforced", async () => {
  const attempt = write("note.txt", "noted\n");
  const script = [attempt, { text: "I may not." }, { text: "No tools." }, attempt, finish()];
  const { project, editor, session } = await opened(script);
  await session.setMode("agent");
  expect(modeOf(editor.of("config_option_update").at(-1))).toBe("agent");
  expect(modeOf(await session.setOption("mode", "plan"))).toBe("plan");
  expect(editor.of("current_mode_update").at(-1).currentModeId).toBe("plan");
  await session.prompt("Write a note");
  expect(project.read("note.txt")).toBeUndefined();
  expect(editor.calls()).toMatchObject([{ kind: "edit", status: "failed" }]);

  await session.setMode("chat");
  await session.setOption("model", "openai-compatible/other");
  await session.prompt("Why not?");
  expect(project.model.requests.at(-1)).toMatchObject({ tools: [], model: "other" });

  await session.setOption("mode", "agent");
  await session.prompt("Write it now");
  expect(project.read("note.txt")).toBe("noted\n");
});

test("a question ends the turn, and the next prompt answers it", async () => {
  const ask = move("ask_user", { question: "In which language?", options: ["Latin", "Greek"] });
  const { project, editor, session } = await opened([ask, { text: "Greek it is." }]);
  expect(await session.prompt(TASK)).toBe("end_turn");
  expect(editor.said()).toContain("In which language?\n\n1. Latin\n2. Greek");
  await session.prompt("2");
  expect(project.model.requests.at(-1).messages.at(-1).text).toContain("Greek");
  expect(editor.said()).toContain("Greek it is.");
});

test("leaving the sandbox is a permission request, and each option does what it says", async () => {
  const { project, editor, session } = await opened([...["a", "b", "c", "d"].map(tag), finish()]);
  await session.setMode("agent");
  const turn = session.prompt("Tag it");
  for (const kind of ["reject_once", "allow_once", "allow_always"]) {
    const { options, choose } = await editor.permission();
    choose(options.find((option) => option.kind === kind).optionId);
  }
  await turn;
  expect(editor.permissions.map(({ toolCall }) => toolCall.content[0].content.text)).toEqual(
    ["a", "b", "c"].map((name) => expect.stringContaining(`git tag ${name}`)),
  );
  expect(git(project.cwd, "tag")).toBe("b\nc\nd");
});

test("cancelling ends the turn as cancelled, at a request too, and the plan can go on", async () => {
  const never = held(finish());
  const { project, editor, session } = await opened([publish([GREET]), never, tag("a"), ...DO_GREET]);
  const first = session.prompt(TASK);
  (await editor.permission()).choose("implement");
  await never.asked;
  await expect(session.prompt("Another")).rejects.toThrow("still answering");
  await session.cancel();
  expect(await first).toBe("cancelled");

  const second = session.prompt("/resume");
  const request = await editor.permission();
  await session.cancel();
  request.cancel();
  expect(await second).toBe("cancelled");

  const third = session.prompt("/resume");
  (await editor.permission()).choose("reject_once");
  expect(await third).toBe("end_turn");
  expect([git(project.cwd, "tag"), project.read("hello.txt")]).toEqual(["", "hello world\n"]);
});

test("closing the input mid-step exits cleanly, and another editor lists, replays and finishes the session", async () => {
  const never = held(finish());
  const { project, editor, session } = await opened([publish(), ...DO_GREET, never, ...DO_NOTE]);
  await editor.newSession();
  session.prompt(TASK).catch(() => {});
  (await editor.permission()).choose("implement");
  await never.asked;
  expect(await editor.close()).toMatchObject({ code: 0, stderr: "" });

  const next = await openEditor(project);
  const { sessions } = await next.agent.request("session/list", { cwd: project.cwd });
  expect(sessions).toMatchObject([{ sessionId: session.id, cwd: project.cwd }]);
  const loaded = await next.loadSession(session.id);
  expect(loaded.modes.currentModeId).toBe("agent");
  expect(next.said("user_message")).toBe(TASK);
  expect(next.calls().map(({ kind }) => kind)).toEqual(["read", "edit", "execute"]);
  expect(next.of("plan").map(statuses)).toEqual(["completed in_progress"]);

  await loaded.prompt("/resume");
  await loaded.prompt("/diff 2");
  expect(next.said()).toMatch(/```diff\n[^`]*\+noted/);
  await loaded.prompt("/undo 2");
  expect(project.read("note.txt")).toBeUndefined();
  expect(statuses(next.of("plan").at(-1))).toBe("completed pending");
  expect(next.of("available_commands_update")[0].availableCommands.map(({ name }) => name)).toContain("undo");
});

test("each session works in its own folder", async () => {
  const read = move("read_file", { path: "hello.txt" });
  const { project, editor, session } = await opened([read, { text: "Read." }, read, { text: "Read." }]);
  const other = await editor.newSession({ cwd: repository({ "hello.txt": "bonjour\n" }) });
  await other.prompt("Read it");
  await session.prompt("Read it");
  const results = [1, 3].map((index) => project.model.requests[index].messages.at(-1).text);
  expect(results).toEqual([expect.stringContaining("bonjour"), expect.stringContaining("hello you")]);
});

test("bad requests get errors that name the cause, and the agent goes on", async () => {
  const { editor, session } = await opened([{ status: 401, error: "Bad key" }, { text: "Still here." }]);
  await expect(editor.newSession({ cwd: "relative" })).rejects.toThrow("absolute path of a folder");
  await expect(editor.loadSession("unknown")).rejects.toThrow("unknown");
  await expect(session.setMode("turbo")).rejects.toThrow("The modes are chat, plan, agent");
  await expect(session.prompt("/implement")).rejects.toThrow("There is no plan yet");
  await expect(session.prompt([{ type: "image", mimeType: "image/bmp", data: "" }])).rejects.toThrow("PNG");
  await expect(session.prompt("Hello")).rejects.toThrow(/key/i);
  await session.prompt("Hello again");
  expect(editor.said()).toContain("Still here.");
});

test("a spent quota is an error, not the end of a turn, and an editor with a terminal is offered the set-up", async () => {
  const { editor, session } = await opened([{ status: 402, error: "Pay" }]);
  await expect(session.prompt("Hello")).rejects.toThrow("is used up");
  expect(editor.greeting.authMethods).toMatchObject([{ type: "terminal", args: ["--setup"] }]);
});

test("the editor sets the effort, and gets the model's thoughts once", async () => {
  const { project, editor, session } = await opened([{ reasoning: "Weighing it.", text: "Yes." }]);
  const { configOptions } = await session.setOption("effort", "high");
  expect(configOptions.find(({ id }) => id === "effort").currentValue).toBe("high");
  await session.prompt("Is it?");
  expect(project.model.requests[0].body.reasoning_effort).toBe("high");
  expect(editor.said("agent_thought")).toBe("Weighing it.");
  expect(editor.said()).not.toContain("Weighing");
});
