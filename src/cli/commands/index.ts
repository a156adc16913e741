import { type Command, Option } from "commander";
import { days, port, sharedFlags, text } from "../flags.ts";
import { examples, lazily } from "./handler.ts";

const { session, out, until, phase, skipOptional, parallel } = sharedFlags;

export function addCommands(program: Command): void {
  addTaskCommands(program.commandsGroup("Work:"));
  addPlanCommands(program);
  addReviewCommands(program.commandsGroup("Review:"));
  addSetupCommands(program.commandsGroup("More:"));
}

function addTaskCommands(program: Command): void {
  program
    .command("ask <question...>")
    .usage("QUESTION")
    .description("answer a question, with no tools")
    .addOption(session("go on in this session"))
    .addHelpText("after", examples('waymark ask "What does @src/auth.ts:10-40 do?"', 'waymark ask "Review @diff"'))
    .action(lazily(async () => (await import("./task.ts")).ask));
  program
    .command("plan [task...]")
    .usage("TASK")
    .description("study the project, changing nothing, and print a plan")
    .addOption(
      new Option("--from <file>", "plan from a document, or give a plan its files and checks")
        .argParser(text)
        .conflicts("session"),
    )
    .option("--as-document", "with --from: write new steps, even if the file has some")
    .addOption(out())
    .addOption(session("revise this session's plan"))
    .addHelpText(
      "after",
      examples(
        'waymark plan "Add rate limiting to login" --only "src/auth/**" --out plan.md',
        "waymark plan --from specs/001-login/tasks.md",
        "waymark plan - < issue.txt      the task comes from standard input",
      ),
    )
    .action(lazily(async () => (await import("./task.ts")).plan));
  program
    .command("run <task...>")
    .usage("TASK")
    .description("do a task at once, with no plan to review")
    .option("--plan", "plan first, and go straight on")
    .addOption(out())
    .addOption(parallel())
    .addOption(session("go on in this session"))
    .addHelpText("after", examples('waymark run "Fix the typo in @README.md"', 'waymark run --plan "Drop lodash"'))
    .action(lazily(async () => (await import("./task.ts")).run));
}

function addPlanCommands(program: Command): void {
  program
    .command("apply [file]")
    .usage("[FILE]")
    .description("carry out a plan file, or this project's latest plan")
    .addOption(out())
    .addOption(until())
    .addOption(phase())
    .addOption(skipOptional())
    .option("--tick", "tick finished steps in the file that the plan came from")
    .option("--no-tick", "stop doing so in this session")
    .addOption(parallel())
    .addOption(session("apply this session's plan"))
    .addHelpText(
      "after",
      examples("waymark apply tasks.md --tick --phase 1", 'waymark apply --until 2 --allow "npm install"'),
    )
    .action(lazily(async () => (await import("./apply.ts")).apply));
  const decisions = ["approve", "reject", "retry", "skip", "pause"];
  const decision = (flags: string, description: string): Option => {
    const option = new Option(flags, description);
    return option.conflicts(decisions.filter((other) => other !== option.name()));
  };
  program
    .command("resume [message...]")
    .usage("[MESSAGE]")
    .description("go on with the latest session: answer, approve, retry or steer it")
    .addOption(decision("--approve", "approve what the session waits for; a message never does"))
    .option("--always", "with --approve: let that command leave the sandbox in this project from now on")
    .addOption(decision("--reject", "refuse what the session waits for"))
    .addOption(decision("--retry <step>", "do this step again: it failed, or is not verified").argParser(text))
    .addOption(decision("--skip <step>", "skip this step").argParser(text))
    .addOption(decision("--pause", "pause a run that another process is making"))
    .addOption(out())
    .addOption(until())
    .addOption(phase())
    .addOption(skipOptional())
    .option("--tick", "tick finished steps in the file that the plan came from")
    .option("--no-tick", "stop doing so in this session")
    .addOption(parallel())
    .addOption(session("go on with this session"))
    .addHelpText(
      "after",
      examples('waymark resume "Use Redis"', "waymark resume --approve --always", "waymark resume --skip 3"),
    )
    .action(lazily(async () => (await import("./resume.ts")).resume));
}

function addReviewCommands(program: Command): void {
  program
    .command("show [file]")
    .usage("[FILE]")
    .description("print a plan file as it is understood, or this project's latest plan")
    .addOption(session("show this session's plan"))
    .addHelpText("after", examples("waymark show > plan.md", "waymark show notes.md --json"))
    .action(lazily(async () => (await import("./show.ts")).show));
  program
    .command("restore [revision]")
    .usage("[REVISION]")
    .description("list the plan's revisions, or bring an earlier one back")
    .addOption(session("restore in this session"))
    .addHelpText("after", examples("waymark restore      lists them", "waymark restore 1"))
    .action(lazily(async () => (await import("./restore.ts")).restore));
  program
    .command("diff [step]")
    .usage("[STEP]")
    .description("print what a step changed, or all the latest session's work")
    .addOption(session("look at this session"))
    .addHelpText("after", examples("waymark diff", "waymark diff 2"))
    .action(lazily(async () => (await import("./diff.ts")).diff));
  program
    .command("report")
    .usage(" ")
    .description("print the latest session's work and its proof, as Markdown for a pull request")
    .addOption(session("report on this session"))
    .addHelpText("after", examples("waymark report | gh pr create --title TITLE --body-file -"))
    .action(lazily(async () => (await import("./report.ts")).report));
  program
    .command("verify [file]")
    .usage("[FILE]")
    .description("run the finished steps' checks on the project as it is, with no model")
    .addOption(session("verify this session's plan"))
    .addHelpText("after", examples("waymark verify", "waymark verify plan.md      needs no session, and stores none"))
    .action(lazily(async () => (await import("./verify.ts")).verify));
  program
    .command("accept [step]")
    .usage("[STEP]")
    .description("accept the tests that a step changed, or all that wait for that")
    .addOption(session("accept in this session"))
    .addHelpText("after", examples("waymark diff 2        shows the changed tests first", "waymark accept 2"))
    .action(lazily(async () => (await import("./accept.ts")).accept));
  program
    .command("undo [step]")
    .usage("[STEP]")
    .description("reverse a step's changes, or the latest work, and keep your later edits")
    .option("--redo", "reverse an undo")
    .addOption(session("undo in this session"))
    .addHelpText("after", examples("waymark undo 2", "waymark undo --redo"))
    .action(lazily(async () => (await import("./undo.ts")).undo));
  program
    .command("history")
    .usage(" ")
    .description("list the steps that can be diffed and undone, those of earlier plans too")
    .addOption(session("look at this session"))
    .addHelpText("after", examples("waymark history", "waymark undo 1:2      step 2 of the session's first plan"))
    .action(lazily(async () => (await import("./history.ts")).history));
  program
    .command("limits [words...]")
    .usage("[lift LIMIT]")
    .description("list the limits that hold in the latest session, or lift one")
    .addOption(session("look at this session"))
    .addHelpText("after", examples("waymark limits", "waymark limits lift prod.cfg"))
    .action(lazily(async () => (await import("./limits.ts")).limits));
  program
    .command("sessions [words...]")
    .usage("[delete ID... | prune]")
    .description("list this project's sessions, or delete some")
    .option("--older-than <days>", "with prune: delete those unused for this long (default: 90)", days)
    .option("--dry-run", "with prune: only list them")
    .addHelpText("after", examples("waymark sessions delete 4k7m", "waymark sessions prune --older-than 30 --dry-run"))
    .action(lazily(async () => (await import("./sessions.ts")).sessions));
}

function addSetupCommands(program: Command): void {
  program
    .command("web")
    .usage("[--port N]")
    .description("serve the plan panel on this machine, and print its address")
    .option("--port <number>", "listen on this port; 0 takes any free one", port)
    .addOption(new Option("--editor", "serve the extension that forked this process").hideHelp())
    .action(lazily(async () => (await import("./web.ts")).web));
  program
    .command("acp")
    .usage(" ")
    .description("be the agent of an editor, such as Zed, over the Agent Client Protocol")
    .option("--setup", "say what is missing before an editor can use it, and end")
    .action(lazily(async () => (await import("./acp.ts")).acp));
  program
    .command("rules [words...]")
    .usage("[add TEXT | remove ID]")
    .description("list, add or remove what is remembered across tasks")
    .option("--about <subject>", "the subject of the rule, such as a folder", text)
    .addHelpText(
      "after",
      examples(
        'waymark rules add "Use pnpm, never npm"',
        'waymark rules add "Amounts are in cents" --about src/billing',
      ),
    )
    .action(lazily(async () => (await import("./rules.ts")).rules));
  program
    .command("import [tools...]")
    .usage("[claude | codex | cursor]")
    .description("copy other agents' hooks and MCP servers into Waymark's settings")
    .option("--dry-run", "only show them")
    .action(lazily(async () => (await import("./import.ts")).importSettings));
  program
    .command("mcp [words...]")
    .usage("login | logout SERVER")
    .description("sign in to an MCP server, or out of it")
    .addHelpText("after", examples("waymark mcp login tracker", "waymark mcp logout https://tracker.example/mcp"))
    .action(lazily(async () => (await import("./mcp.ts")).mcp));
  program
    .command("adopt <folder>")
    .usage("OLD_FOLDER")
    .description("take over the sessions, rules and undo of this project's old place")
    .action(lazily(async () => (await import("./adopt.ts")).adopt));
  program
    .command("doctor")
    .usage("[--try]")
    .option("--try", "make one real move with the model, and say what works")
    .description("check the tools, the sandbox, the stores, the settings and the model")
    .action(lazily(async () => (await import("./doctor.ts")).doctor));
  // What `npm run demo` runs.
  program.command("demo", { hidden: true }).action(lazily(async () => (await import("./demo.ts")).demo));
}
