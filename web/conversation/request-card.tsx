import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import type { Command } from "../../src/session/commands.ts";
import type { Answer, UserRequest } from "../../src/session/events.ts";
import { visibleLine } from "../../src/text/display.ts";
import { MessageBox } from "../composer/message-box.tsx";
import { t } from "../i18n/index.ts";
import { useAct, useUnsent } from "../state/hooks.ts";
import { type Observable, useObservable } from "../state/observable.ts";
import { useSession } from "../state/session.ts";
import { Button, ignoreSecondClick } from "../ui/button.tsx";
import { LiteralList } from "../ui/code.tsx";
import { TextArea } from "../ui/fields.tsx";
import { Fold } from "../ui/fold.tsx";
import { QuestionIcon } from "../ui/icons.ts";
import { Markdown } from "../ui/markdown.tsx";
import { Line } from "./milestone-entry.tsx";
import { describeDecision } from "./request-text.tsx";
import { ParallelStepTag } from "./step-names.tsx";

type Question = Extract<UserRequest, { kind: "question" }>;

/** These requests do not come from the model, so they have no field for a note to it. */
const WITHOUT_MODEL: UserRequest["kind"][] = ["download", "trust", "rerun"];

export function RequestCard({ request }: { request: UserRequest }): ReactNode {
  const session = useSession();
  const [, run] = useAct();
  const unsent = useUnsent(`${session.id} ${request.id}`);
  const send = (command: Command): void => void run(() => session.send(command).then(() => unsent.set("")));
  if (request.kind === "question") return <QuestionCard request={request} unsent={unsent} send={send} />;
  return <DecisionCard request={request} unsent={unsent} send={send} />;
}

export function AnsweredRequest({ request, answer }: { request: UserRequest; answer: Answer | undefined }): ReactNode {
  if (request.kind === "question") {
    return (
      <>
        <Line icon={QuestionIcon} text={t.requests.question}>
          <Markdown text={request.question} />
        </Line>
        {answer?.text && <p className="message as-typed">{answer.text}</p>}
      </>
    );
  }
  const { icon: Icon, title, details } = describeDecision(request);
  const verdict = !answer ? "withdrawn" : !answer.approved ? "declined" : answer.always ? "always" : "approved";
  const summary = (
    <>
      <Icon />
      <span className="one-line">{title}</span>
      <span className="verdict">{t.requests[verdict]}</span>
    </>
  );
  return (
    <Fold className="call" summary={summary}>
      {details}
      {answer?.text && <p className="as-typed">{answer.text}</p>}
    </Fold>
  );
}

interface CardProps<Request> {
  request: Request;
  unsent: Observable<string>;
  send(command: Command): void;
}

function QuestionCard({ request, unsent, send }: CardProps<Question>): ReactNode {
  const text = useObservable(unsent).trim();
  // Only a message attaches what it mentions. An option is the model's own text, and must attach nothing.
  const choose = (option: string): void => send({ type: "answer", request: request.id, approved: true, text: option });
  const reply = (): void => {
    if (text) send({ type: "message", request: request.id, text });
  };
  return (
    <Card icon={QuestionIcon} title={t.requests.question} step={request.step}>
      <Markdown text={request.question} />
      <div className="options">
        {[...new Set(request.options)].map((option, index) => (
          <Button key={option} onClick={() => choose(option)}>
            <span className="option-number" aria-hidden>
              {index + 1}
            </span>
            {visibleLine(option)}
          </Button>
        ))}
      </div>
      <footer>
        <MessageBox
          aria-label={t.requests.yourAnswer}
          placeholder={request.options?.length ? t.requests.otherAnswer : t.requests.yourAnswer}
          unsent={unsent}
          onEnter={reply}
        />
        <Button look="primary" off={!text} onClick={reply}>
          {t.requests.answer}
        </Button>
      </footer>
    </Card>
  );
}

function DecisionCard({ request, unsent, send }: CardProps<Exclude<UserRequest, Question>>): ReactNode {
  const note = useObservable(unsent);
  const { icon, title, details, yes, no } = describeDecision(request);
  const decide = (approved: boolean, always?: boolean): void =>
    send({ type: "answer", request: request.id, approved, always, text: note.trim() || undefined });
  return (
    <Card icon={icon} title={title} step={request.step}>
      {details}
      <footer>
        {!WITHOUT_MODEL.includes(request.kind) && (
          <TextArea
            aria-label={t.requests.note}
            placeholder={t.requests.note}
            value={note}
            onChange={(event) => unsent.set(event.target.value)}
          />
        )}
        <Button onClick={() => decide(false)}>{no}</Button>
        {request.kind === "outside" && request.prefixes.length > 0 && (
          <Button className="wrapping" onClick={() => decide(true, true)}>
            {t.requests.alwaysAllow} <LiteralList items={request.prefixes} />
          </Button>
        )}
        <Button look="primary" onClick={() => decide(true)}>
          {yes}
        </Button>
      </footer>
    </Card>
  );
}

function Card(props: { icon: LucideIcon; title: string; step: string | undefined; children: ReactNode }): ReactNode {
  const { icon: Icon, title, step, children } = props;
  return (
    <section className="request" aria-label={title} onClickCapture={ignoreSecondClick}>
      <h2>
        <Icon />
        {title}
        <ParallelStepTag step={step} />
      </h2>
      {children}
    </section>
  );
}
