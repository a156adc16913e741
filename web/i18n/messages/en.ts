import { ENGLISH, type MessageCode } from "../../../src/text/messages/index.ts";

/** The engine's messages. Those that speak of flags and commands name the page's controls here, or else a setting. */
export const en: Record<MessageCode, string> = {
  ...ENGLISH,
  limit_holds:
    "The limit {limit} still holds: it was given for the whole session, not by the plan. A new session is free of it, unless a setting gives it again.",
  only_in_agent_mode: "The plan goes on only in Agent mode. Choose Resume in the plan.",
  how_to_start:
    "A message does not start the plan. To start it, choose Implement, or switch to Agent mode and send a message.",
  how_to_resume: "A message does not start the plan. To go on with it, choose Resume in the plan.",
  already_undone: "Step {step} is already undone. Redo restores it.",
  proof_needed:
    'No step can be proved while proof is turned off. Turn it on, or set "require" to "verified" in waymark.json.',
  no_such_session: "There is no session {session} here.",

  fallback_not_ready:
    'The fallback model is not ready. {why} To go on without it, set "fallbackModel" to "none" in waymark.json.',
  model_not_downloaded: "{model} was not downloaded. Choose or connect another in the model menu.",
  model_overflow:
    "The prompt does not fit the {window}-token window of {model}: attach less, or choose a larger model in the model menu.",
  model_token_rate:
    "The request is larger than your tokens a minute for {model}{said}: raise that limit, or choose another in the model menu.",
  model_quota: "The quota or credit for {model} is used up{said}: add to it, or choose another in the model menu.",
  fix_name: "check its name",
  fix_server: "check that the server is running and that its address is right",
  fix_address: "check the address and the model's name",
  fix_protocol: "check the address, or connect it as a compatible server if it has only Chat Completions",
  fix_ollama: "start Ollama with `ollama serve`, or check its address",
  model_rate_limited: "{model} is rate-limited{said}: try again {when}, or choose another in the model menu.",
  model_failing: "{who} keeps failing{said}: try again later, or choose another in the model menu.",
  model_rejected: "{model} rejected the request{said}: choose another in the model menu.",
  model_stored_key_refused: "{who} did not accept the key: connect the model with a valid one.",
  model_stored_key_missing: "{who} needs a key: connect the model with one.",
  model_key_wanted: "{who} needs a key: connect the model with one.",
  model_variable_refused: "{who} did not accept the key in {variable}: connect the model with a valid one.",
  model_no_address: "{model} needs its server's address: choose Connect a model in the model menu.",
  model_no_key: "{model} needs a key: connect the model with one.",
  model_refused: "{model} refused to answer{said}: reword the request, or choose another in the model menu.",
  model_reply_too_long:
    "The model's reply passed the limit of {limit}, so it was dropped: try again, or choose another in the model menu.",
  model_prompt_cut:
    "On this protocol Ollama cuts a prompt to {window} tokens: connect {name} as Ollama, which can raise the window.",
  model_hub_unreachable: "Cannot reach {hub} for {repo} ({why}): go online, or connect another model.",
  model_hub_refused: "{hub} did not give out {repo} ({status}): try later, or connect another model.",
  model_not_gguf: "{file} is not a GGUF file: name one that is, or choose local in the model menu.",
  model_not_named:
    "A server's address is set, and no model. Name one under Another model in the model menu, as openai-compatible/NAME.",
  because_connected: "you connected it",
  trial_guessed_window:
    'The size of its context is unknown, so {window} tokens are assumed. If it is smaller, set "context" in waymark.json.',

  proof_off: "the extra runs are turned off",
  function_needs_verify: "a check that is a function runs again only when you choose Verify",
  outside_needs_verify: "its check was let out of the sandbox once, and runs again only when you choose Verify",

  task_too_large:
    "The task and the tools need about {tokens} tokens, which does not fit a context of {window}. Shorten the task, or choose a larger model in the model menu.",
  instructions_cut:
    "The instructions and rules do not fit this model's context, so it gets only a part of them. Shorten them, or choose a larger model in the model menu.",
  price_unknown:
    'The price of {model} is unknown, so a budget of {budget} cannot be kept, and the model was sent nothing. State the price under "prices" in waymark.json.',
  usage_unknown:
    "A reply of {model} did not say what it used, so the budget of {budget} cannot be kept. You can go on; if that happens again, set a budget of moves in place of money.",
  stuck_failed: "The model {what}. Try again, or choose another in the model menu.",
  tick_failed: "{file} could not be ticked: {why}. It is tried again later.",
  commit_impossible: "No commit can be made. {why} This session commits each step, so mend that to go on.",
};
