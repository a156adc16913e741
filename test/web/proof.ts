import { describe, it } from "vitest";
import { put } from "../support/folders.ts";
import { BEND, DO_BEND, DO_NOTE, LIMIT_FILES, NOTE } from "../support/greeting.ts";
import { openPlan } from "./support.ts";

describe("proof", () => {
  it("shows changed tests and accepts them, verifies, and retires a finished step's check", async () => {
    const { page, plan, log, project, row, button, implement, idle, isAccessible } = await openPlan(
      [...DO_BEND, ...DO_NOTE],
      {
        steps: [BEND, NOTE],
        files: LIMIT_FILES,
      },
    );
    await implement();
    await row(NOTE.title).getByText("Proved", { exact: true }).waitFor();
    await idle();
    await button(BEND.title).click();
    await row(BEND.title).locator(".changed-tests").getByText("grep -qx 1 limit").waitFor();
    await button("Do it again").waitFor();
    await isAccessible();
    await button("Accept the changed tests", plan).click();
    await plan.getByText("2 of 2 verified · 1 proved").waitFor();
    await button("Accept the changed tests").waitFor({ state: "detached" });

    put(project.cwd, { limit: "3\n" });
    await button("Verify").click();
    await log.getByText("Step 1 · Not verified: its check fails now").waitFor();
    await idle();
    await row(BEND.title).getByLabel("Check only once").click();
    await plan.getByText("Step 1 · Not checked again: its check was retired").waitFor();
    await page.reload();
    await plan.getByText("2 of 2 verified · 1 proved").waitFor();
  });
});
