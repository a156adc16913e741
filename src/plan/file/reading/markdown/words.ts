/** The words by which authors say what a list is. In a language that is missing here, shape alone decides. */

/**
 * What a heading announces: `steps` for sure, a `plan` that probably is steps, what comes `later` or is to be
 * delivered, `background` that holds the steps only if nothing else does, or an `aside` that never does.
 */
export type Topic = "steps" | "plan" | "later" | "background" | "aside" | "other";

const STEPS =
  "steps|step[ -]by[ -]step|tasks|task list|to-?dos?|to do|to-?do list|action items|work items|" +
  "шаги|задачи|кроки|passos|etapas|tarefas|pasos|tareas|étapes|tâches|schritte|aufgaben|passaggi|kroki|stappen|adımlar";
const PLAN =
  "plan|implementation|approach|changes|checklist|roadmap|milestones|phases|execution|work|" +
  "план|реализация|этапы|изменения|plano|implementação|implementación|umsetzung|vorgehen|piano";
const BACKGROUND =
  "task|notes?|summary|overview|context|background|tl;dr|description|" +
  "задача|заметки|примечания|контекст|обзор|notas|contexto|resumo|resumen|contexte|résumé|hinweise|kontext";
const ASIDE =
  "(?:non-)?goals?|objectives?|risks?|questions?|assumptions?|requirements?|constraints?|prerequisites?|criteria|" +
  "options|alternatives|considerations|decisions|trade-?offs|findings|analysis|problems?|issues|concerns|caveats|" +
  "limitations|benefits|pros|cons|references|resources|dependencies|scope|edge cases|contents|current state|" +
  "metrics|outcomes?|principles|definition of done|(?:complete|done) when|" +
  "цел[иь]|риски|вопросы|допущения|требования|ограничения|варианты|критерии(?: \\S+)?|проблемы|" +
  "objetivos?|metas|riscos|perguntas|dúvidas|premissas|requisitos|opções|riesgos|preguntas|opciones|" +
  "objectifs?|risques|ziele?|risiken|fragen|annahmen|anforderungen|optionen|obiettivi|rischi";
/** Whole headings that would otherwise pass for steps, or that name work other than the plan's. */
const OTHER_WORK =
  /^(?:(?:manual |automated )?(?:tests?|testing|verification|validation|rollback|rollout|review|qa)(?: (?:plan|steps|strategy|checklist|cases))?|(?:\S+ )?files(?: .*)?|steps to (?:reproduce|test|verify)|repro\S* steps|how to (?:test|verify)|status|what (?:we're|we are) not doing|(?:future|follow-up|out of scope) .*|проверка|тестирование|(?:確認事項|テスト|検証|验证|验收|测试).{0,12})$/;

const anywhere = (words: string, unspaced: string): RegExp =>
  new RegExp(`(?<!\\p{L})(?:${words})(?!\\p{L})|${unspaced}`, "u");
/** Matches a heading that has one of the words, with at most two words before it, and only a further topic or a remark after it. */
const asTopic = (words: string, unspaced: string): RegExp =>
  new RegExp(
    `^(?:\\S+ ){0,2}(?:${words})(?:$| ?[,:/&(—–]| (?:-|and|to|for|и|e|y|et|und) )|^.{0,4}(?:${unspaced}).{0,5}$`,
    "u",
  );

const NAMES_STEPS = anywhere(STEPS, "步骤|步驟|任务列表|手順|ステップ|단계");
const NAMES_PLAN = anywhere(PLAN, "计划|計画|計劃|实施|実装|계획");
const NAMES_ASIDE = anywhere(
  "questions|risks|options|вопрос\\p{L}*|риск\\p{L}*|вариант\\p{L}*|perguntas|preguntas",
  "问题|风险",
);
const IS_ASIDE = asTopic(ASIDE, "目标|目標|风险|風險|问题|需求|リスク|質問|목표|위험");
const IS_BACKGROUND = asTopic(BACKGROUND, "背景|概述|概要|备注|注意");
const IS_LATER =
  /^(?:(?:\S+ ){0,2}deliverables|next steps|follow-?ups?|следующие шаги|próximos pas+os|nächste schritte|下一步)$/;

export const STEP_WORD =
  /^(?:step|task|шаг|задача|крок|passo|etapa|tarefa|paso|tarea|étape|tâche|schritt|aufgabe|步骤|步驟|步|任务|任務|タスク|ステップ|手順|단계)$/;
export const PHASE_WORD =
  /^(?:phase|stage|milestone|chunk|wave|priority|group|part|sprint|week|day|этап|фаза|часть|fase|parte|teil|阶段|フェーズ)$/;
/** Things that are numbered as steps are, and are not steps. */
export const ASIDE_WORD =
  /^(?:option|alternative|approach|choice|question|q|risk|goal|note|issue|problem|finding|decision|example|figure|table|scenario|case|requirement|вариант|вопрос|риск|цель|opção|opción|pergunta|pregunta|frage|方案|选项|问题|风险)$/;

function wordsOf(heading: string): string {
  return heading
    .slice(0, 300)
    .toLowerCase()
    .replace(/[*_`]/g, "")
    .replace(/\s+/g, " ")
    .replace(/^\P{L}+|[\s:：.]+$/gu, "");
}

/** "Review" or "Rollback": an aside within a plan, but work all the same where it is the whole document's title. */
export function namesOtherWork(heading: string): boolean {
  return OTHER_WORK.test(wordsOf(heading));
}

export function topicOf(heading: string): Topic {
  const text = wordsOf(heading);
  if (IS_LATER.test(text)) return "later";
  if (OTHER_WORK.test(text)) return "aside";
  if (NAMES_STEPS.test(text)) return "steps";
  if (IS_ASIDE.test(text)) return "aside";
  if (IS_BACKGROUND.test(text)) return "background";
  if (NAMES_PLAN.test(text)) return "plan";
  return NAMES_ASIDE.test(text) && text.split(" ").length > 3 ? "aside" : "other";
}

const STEPS_CHAPTER = new RegExp(
  `^(?:(?:implementation|detailed|project|key) )?(?:${STEPS}|plan|план)$|^.{0,2}(?:步骤|手順)$`,
  "i",
);

const FIRST_CHAPTER = new RegExp(
  `^(?:(?:implementation|project|feature|key|executive) )?(?:${BACKGROUND}|goals?|objectives?|introduction|problem(?: statement)?|цел[иь]|objetivos?|目标|背景|概述|概要)$`,
);

export const ORDERS_CHANGE =
  /^(?:add|update|upgrade|install|fix|write|create|modify|remove|delete|implement|refactor|wire|rename|replace|extract|move)\s/i;

/**
 * Whether these numbered headings are a document's chapters: one names the steps, the first is a preamble, or several
 * name risks, questions or the like. "Update dependencies" and "Tests" do not count, since steps are called so too.
 */
export function areChapters(headings: string[]): boolean {
  const isAside = (heading: string): boolean =>
    !ORDERS_CHANGE.test(heading) && !namesOtherWork(heading) && /^(?:aside|background)$/.test(topicOf(heading));
  return (
    headings.some((heading) => STEPS_CHAPTER.test(heading) || namesOrder(heading)) ||
    FIRST_CHAPTER.test(wordsOf(headings[0] ?? "")) ||
    headings.filter(isAside).length >= Math.max(2, headings.length / 4)
  );
}

/** "Implementation order", whose list is the work where other sections only describe it. */
export function namesOrder(heading: string): boolean {
  return /^(?:\w+ )?(?:(?:implementation|execution|build) order|order of (?:implementation|work|operations))\b/.test(
    wordsOf(heading),
  );
}

export function namesProgress(heading: string): boolean {
  return /^(?:progress|completed|done|remaining)(?:$| \(| (?:work|summary)$)/.test(wordsOf(heading));
}
