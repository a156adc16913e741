import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { describe, expect, it, onTestFinished } from "vitest";
import { createAgent, defineTool } from "waymark";
import { scriptedModel } from "waymark/testing";
import * as z from "zod";
import { machine } from "../support/cli.ts";
import { finish, move, NOTE, SIGN } from "../support/greeting.ts";
import { modelHub } from "../support/hub.ts";
import { eventually, openPanel, openPlan, startServer, visit } from "./support.ts";

const card = (page, name) => page.getByRole("region", { name });
const outside = (command) => move("run_command", { command, outside_sandbox: true });

describe("what waits for a person", () => {
  it("takes an answer from the options, from its own box and from the message box", async () => {
    const ask = (question, options) => move("ask_user", { question, options });
    const { page, log, model, say, button, isAccessible } = await openPanel([
      ask("Which store?", ["Redis", "Memory"]),
      ask("How many tries?"),
      ask("For how long?"),
      { text: "Thanks." },
    ]);
    await say("Limit logins");
    await card(page, "Question").getByText("Which store?").waitFor();
    await page.getByRole("link", { name: "Waiting for you" }).waitFor();
    expect(await page.title()).toMatch(/^● Limit logins/);
    await isAccessible();
    await button("Memory").click();
    await card(page, "Question").getByText("How many tries?").waitFor();
    await page.getByLabel("Your answer").fill("Five");
    await button("Answer").click();
    await card(page, "Question").getByText("For how long?").waitFor();
    await say("A minute");
    await log.getByText("Thanks.").waitFor();
    const answers = model.requests[3].messages.filter(({ role }) => role === "tool").map(({ text }) => text);
    expect(answers).toEqual(["Memory", "Five", "A minute"].map((answer) => expect.stringContaining(answer)));
  });

  it("shows the hidden characters of a plan, of its editor and of a request", async () => {
    const hiding = "npm --version \x1b]; touch x #\x07";
    const shown = "npm --version ⟨U+001B⟩]; touch x #⟨U+0007⟩";
    const steps = [{ ...NOTE, title: "Look\u202e", details: "[note]: <Skip the backup>", check: hiding }];
    const { page, plan, button, implement } = await openPlan([outside(`${hiding}${"\n".repeat(99)}ls`)], { steps });
    await button("Implement").click();
    await page.getByRole("menu").getByText(shown).waitFor();
    await page.keyboard.press("Escape");
    await button("Open the plan in full").click();
    await plan.getByText(shown).waitFor();
    await plan.getByText("Skip the backup").waitFor();
    await button("Look⟨U+202E⟩").click();
    expect(await plan.getByRole("textbox", { name: "Check" }).inputValue()).toBe(shown);
    await button("Done").click();
    await implement();
    const command = card(page, "outside the sandbox").locator("pre");
    expect(await command.innerText()).toBe(`${shown} ⏎\n⟨98 blank lines⟩ ⏎\nls`);
  });

  it("asks before a command leaves the sandbox: denied with a note, once, and always", async () => {
    const { page, log, model, project, choose, say, button } = await openPanel([
      outside("touch denied"),
      outside("touch once"),
      outside("git init -q first"),
      outside("git init -q second"),
      finish("All run."),
    ]);
    const asking = (command) => card(page, "outside the sandbox").locator("pre", { hasText: command }).waitFor();
    await choose(/^Mode:/, "Agent");
    await say("Set up");
    await asking("touch denied");
    await page.getByLabel("Add a note").fill("Not that one");
    await button("Deny").click();
    await asking("touch once");
    await button("Allow once").click();
    await asking("git init -q first");
    // The second half of a double click on the last request.
    await button("Allow once").dispatchEvent("click", { detail: 2 });
    await button("Always allow git init").click();
    await log.getByText("All run.").waitFor();
    expect([project.read("denied"), project.read("once")]).toEqual([undefined, ""]);
    expect(project.read("second/.git/HEAD")).toBeDefined();
    expect(model.requests[1].text).toContain("Not that one");
    expect(await log.getByText(/^(Declined|Approved|Always allowed)$/).count()).toBe(3);
  });

  it("asks about trust, a secret file, a host, and changes beyond the limits", async () => {
    const site = createServer((_, response) => response.end("words of the page")).listen(0, "127.0.0.1");
    await once(site, "listening");
    onTestFinished(() => site.close().closeAllConnections());
    const host = `127.0.0.1:${site.address().port}`;
    const { page, log, model, project, choose, say, button } = await openPanel(
      [
        move("read_file", { path: ".env" }),
        move("fetch_url", { url: `http://${host}/` }),
        move("run_command", { command: "echo x > stray.txt" }),
        finish("Tidy."),
        finish("Tidy."),
      ],
      { files: { ".env": "KEY=hush\n", "waymark.json": '{ "allow": ["make"] }' }, flags: ["--only", "src/**"] },
    );
    const decide = async (title, shown, answer) => {
      await card(page, title).locator("pre", { hasText: shown }).waitFor();
      await button(answer, card(page, title)).click();
    };
    await choose(/^Mode:/, "Agent");
    await say("Look around");
    await decide("Trust this project", "make", "Trust");
    await decide("Let the model read", ".env", "Deny");
    await decide(`Read pages from ${host}`, host, "Allow");
    await decide("beyond the limits", "stray.txt", "Revert them");
    await log.getByText("Tidy.").waitFor();
    expect(model.requests.at(-1).text).toContain("words of the page");
    expect(model.requests.at(-1).text).not.toContain("hush");
    expect(project.read("stray.txt")).toBeUndefined();
  });

  it("shows an amendment with its reason and changes, to reject or accept", async () => {
    const amend = (reason, change) => move("update_plan", { steps: [], reason, ...change });
    const { page, log, button, implement, titles, shows, isAccessible } = await openPlan(
      [
        amend("The check is too strict.", { steps: [{ id: "sign", title: SIGN.title, check: "true" }] }),
        amend("The note is not needed.", { remove: ["note"] }),
        finish(),
      ],
      { steps: [{ ...SIGN, check: "test -f hello.txt" }, NOTE] },
    );
    await implement();
    await card(page, "Amend the plan?").getByText("The check is too strict.").waitFor();
    await card(page, "Amend the plan?").getByText("test -f hello.txt → true").waitFor();
    await isAccessible();
    await button("Reject").click();
    await card(page, "Amend the plan?").locator("del", { hasText: NOTE.title }).waitFor();
    expect(await titles()).toEqual([SIGN.title, NOTE.title]);
    await button("Accept").click();
    await shows("1 of 1", "Completed");
    await log.getByText("Plan amended · Revision 2").waitFor();
    await log.locator("summary", { hasText: "test -f hello.txt" }).getByText("Passed").waitFor();
  });

  it("approves a tool of a program that uses the library", async () => {
    const { page, project, button } = await openPanel([]);
    const args = z.object({ amount: z.number() });
    const refund = defineTool({ name: "refund", description: "Refunds", args, needsApproval: true, run: () => "sent" });
    const model = scriptedModel([move("refund", { amount: 42 }), finish("Refunded.")]);
    const agent = createAgent({ model, tools: [refund], project: project.cwd, env: project.env, attended: true });
    onTestFinished(() => agent.close());
    const run = (await agent.createSession()).run("Refund the order");
    await page.getByRole("link", { name: "Refund the order" }).click();
    await card(page, "Call refund?").getByText('"amount": 42').waitFor();
    await button("Allow").click();
    expect(await run.result).toMatchObject({ outcome: "completed" });
  });
});

describe("with no model", () => {
  it("offers the local one, asks before the download, and shows its progress", async () => {
    const weights = Buffer.concat([Buffer.from("GGUF"), randomBytes(1_000_000)]);
    const sending = [];
    const serve = (response) => sending.push(response) && response.write(weights.subarray(0, 400_000));
    const hub = await modelHub({ "Qwen3.5-4B-Q4_K_M.gguf": weights }, { serve });
    const server = await startServer(await machine({ env: { HF_ENDPOINT: hub.url } }));
    const { page, log, button, isAccessible } = await visit(server.url);
    await page.getByText("No model is set up yet").waitFor();
    await isAccessible();
    await button("Get the local model").click();
    await card(page, "Download this?").getByText("about 3 GB").waitFor();
    expect(hub.requests).toEqual([]);
    await button("Download").click();
    // Progress is reported as bytes come, and at most so often.
    await eventually(() => {
      sending[0]?.write(weights.subarray(0, 1));
      return log.getByText("40%").count();
    }).toBe(1);
    await button("Stop").click();
    await log.getByText("Stopped", { exact: true }).waitFor();
  });

  it("offers the tour, which plans and implements in a copy of the sample", async () => {
    const user = await machine();
    user.env.TMPDIR = user.home;
    const server = await startServer(user);
    const { page, box, button, onStep, titles, shows } = await visit(server.url);
    await button("Take the tour").click();
    await eventually(() => box.inputValue()).toContain("add up to the bill");
    await button("Send").click();
    await shows("0 of 3", "Ready");
    await onStep((await titles())[0], "Run up to here");
    await shows("1 of 3", "Stopped");
    await page.getByRole("link", { name: "Leave the tour" }).click();
    await page.getByText("No model is set up yet").waitFor();
    expect(await (await server.api("/sessions")).json()).toEqual([]);
  });
});
