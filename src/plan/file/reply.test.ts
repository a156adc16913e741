import { expect, test } from "vitest";
import { planFromReply } from "./reply.ts";

test.each([
  "1. Add a limiter\n2. Use it",
  "Here is the plan:\n\n1. Add a limiter\n2. Use it\n\nShall I proceed?",
  "I found two problems. The steps:\n1. Choose a store for `a ? b : c`\n2. Call /login?next=1",
  "**Step 1:** Add a limiter\n**Step 2:** Use it\n\nOpen questions:\n1. Which store?\n2. How many?",
  "План:\n1) Добавить лимит\n2) Подключить\n\nПриступать?",
  "```markdown\n# Limit logins\n1. [x] Add a limiter\n2. [ ] Use it\n```",
])("%j is a plan of two pending steps", (text) => {
  expect(planFromReply(text)?.steps.map((step) => step.status)).toEqual(["pending", "pending"]);
});

test.each([
  "It is in src/auth.",
  "- one thing\n- another",
  "1. Which provider? 2. How many retries?",
  "1. Which provider? (Stripe, say)\n2. How many retries?",
  "1. **Provider**\n   Which one do you use?\n2. **Retries**\n   How many?",
  "1. 用哪个服务？\n2. 重试几次？",
  "1. أي مزود؟\n2. كم محاولة؟",
  "1. Ποιος πάροχος;\n2. Πόσες φορές;",
  "Before I write the plan, I need to know:\n1. The provider\n2. The number of retries",
  "There are two ways to do it:\n1. Use Redis\n2. Keep it in memory",
  "1. Use Redis\n2. Keep it in memory\n\nWhich do you prefer?",
  "I can plan this either way:\n1. Use Redis\n2. Keep it in memory\n\nLet me know which one you want.",
  "1. **Option A:** Redis\n2. **Option B:** memory",
  "Выберите:\n1. Redis\n2. Память",
  "1. Redis\n2. Muisti\n\nKumman haluat?",
  "I found these:\n1. No limiter\n2. No tests",
  "1. A\n   - after: nope",
])("%j is not a plan", (text) => {
  expect(planFromReply(text)).toBeUndefined();
});
