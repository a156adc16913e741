import { type ComponentProps, type ReactNode, useCallback, useId, useState } from "react";
import { type ConnectForm, type ConnectState, KEYED_PROVIDERS, type ServerForm } from "../../src/present/connect.ts";
import { t } from "../i18n/index.ts";
import { toldError } from "../i18n/told.ts";
import { useLoaded } from "../state/hooks.ts";
import { Button } from "../ui/button.tsx";
import { namesOn } from "./requests.ts";

type Provider = ServerForm["provider"];

const KINDS = [
  { kind: "key", providers: KEYED_PROVIDERS },
  { kind: "ollama", providers: ["ollama"] },
  { kind: "compatible", providers: ["openai-compatible"] },
] as const;
const BRANDS = { anthropic: "Anthropic", openai: "OpenAI", google: "Google", openrouter: "OpenRouter" };
const MOST_SUGGESTED = 8;

interface FormProps {
  state: ConnectState;
  busy: boolean;
  onSubmit(form: ConnectForm): void;
  onCancel(): void;
  /** Shown above the buttons. */
  children: ReactNode;
}

export function Form({ children, ...props }: FormProps): ReactNode {
  const [provider, setProvider] = useState<Provider>(props.state.connected?.provider ?? "anthropic");
  const keyed = KEYED_PROVIDERS.find((name) => name === provider);
  const group = useId();
  return (
    <>
      <fieldset className="connect-kinds" aria-label={t.connect.kind} disabled={props.busy}>
        {KINDS.map(({ kind, providers }) => (
          <label key={kind}>
            <input
              type="radio"
              name={group}
              checked={providers.some((name) => name === provider)}
              onChange={() => setProvider(providers[0])}
              // biome-ignore lint/a11y/noAutofocus: the dialog opens before its form has loaded, and has nothing to focus then
              autoFocus={providers.some((name) => name === provider)}
            />
            {t.connect.kinds[kind]}
          </label>
        ))}
      </fieldset>
      {keyed && (
        <label className="field">
          <span>{t.connect.provider}</span>
          <select
            value={keyed}
            disabled={props.busy}
            onChange={({ target }) => setProvider(KEYED_PROVIDERS[target.selectedIndex] ?? keyed)}
          >
            {KEYED_PROVIDERS.map((name) => (
              <option key={name} value={name}>
                {BRANDS[name]}
              </option>
            ))}
          </select>
        </label>
      )}
      {/* Each provider starts afresh, so that a key which was typed for one never goes to another. */}
      <Fields key={provider} provider={provider} isKeyed={keyed !== undefined} {...props}>
        {children}
      </Fields>
    </>
  );
}

function Fields(props: FormProps & { provider: Provider; isKeyed: boolean }): ReactNode {
  const { provider, isKeyed, state, busy } = props;
  const usual = state.providers.find((known) => known.provider === provider);
  const stored = state.connected?.provider === provider ? state.connected : undefined;
  const [address, setAddress] = useState(stored?.address ?? usual?.address ?? "");
  const [key, setKey] = useState("");
  const [typedName, setName] = useState(stored?.name);
  // A server is asked for its models once a field is left, and never at a half-typed address.
  const [asked, setAsked] = useState({ address, key });
  const ask = (): void => setAsked((last) => (last.address === address && last.key === key ? last : { address, key }));
  const { value: served } = useLoaded(useCallback(() => servedBy({ provider, ...asked }), [provider, asked]));
  const names = isKeyed ? (usual?.names ?? []) : (served?.names ?? []);
  const name = typedName ?? names[0] ?? "";
  const keepsKey = stored?.hasKey && stored.address === address;
  const off = busy || !name.trim() || !address.trim();

  const addressField = (
    <Input
      label={t.connect.address}
      value={address}
      placeholder="http://localhost:8080/v1"
      inputMode="url"
      onText={setAddress}
      onBlur={ask}
    />
  );
  return (
    <form
      className="connect"
      onSubmit={(event) => {
        event.preventDefault();
        if (!off) props.onSubmit({ provider, address, key, name });
      }}
    >
      {!isKeyed && addressField}
      {provider !== "ollama" && (
        <Input
          label={isKeyed ? t.connect.key : t.connect.optionalKey}
          hint={t.connect.keyHint}
          type="password"
          value={key}
          placeholder={keepsKey ? t.connect.keyKept : undefined}
          onText={setKey}
          onBlur={ask}
        />
      )}
      {isKeyed && addressField}
      <Input label={t.connect.name} hint={served?.problem} value={name} maxLength={200} onText={setName} />
      <Suggestions names={names} name={name} onChoose={setName} />
      {props.children}
      <footer>
        <Button onClick={props.onCancel}>{t.cancel}</Button>
        <Button look="primary" type="submit" off={off}>
          {t.connect.submit}
        </Button>
      </footer>
    </form>
  );
}

async function servedBy(server: ServerForm): Promise<{ names: string[]; problem?: string }> {
  if (!server.address?.trim() || KEYED_PROVIDERS.some((name) => name === server.provider)) return { names: [] };
  return namesOn(server).then(
    (names) => ({ names, problem: names.length === 0 ? t.connect.noNames : undefined }),
    (error) => ({ names: [], problem: toldError(error) }),
  );
}

interface InputProps extends ComponentProps<"input"> {
  label: string;
  hint?: string;
  onText(text: string): void;
}

function Input({ label, hint, onText, ...props }: InputProps): ReactNode {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <input
        {...props}
        id={id}
        aria-describedby={hint && `${id}-hint`}
        autoComplete="off"
        autoCapitalize="off"
        spellCheck={false}
        onChange={({ target }) => onText(target.value)}
      />
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

/** Typing narrows a long list. */
function Suggestions({
  names,
  name,
  onChoose,
}: {
  names: string[];
  name: string;
  onChoose(name: string): void;
}): ReactNode {
  const narrows = names.length > MOST_SUGGESTED && !names.includes(name);
  const shown = names.filter((other) => !narrows || other.toLowerCase().includes(name.trim().toLowerCase()));
  if (shown.every((other) => other === name)) return null;
  return (
    <fieldset className="connect-names" aria-label={t.connect.suggestions}>
      {shown.slice(0, MOST_SUGGESTED).map((other) => (
        <Button key={other} look="quiet" aria-pressed={other === name} onClick={() => onChoose(other)}>
          <span className="one-line">{other}</span>
        </Button>
      ))}
    </fieldset>
  );
}
