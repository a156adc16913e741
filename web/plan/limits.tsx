import type { ReactNode } from "react";
import type { Limits } from "../../src/plan/plan.ts";
import { t } from "../i18n/index.ts";
import { LiteralList } from "../ui/code.tsx";
import { ListField } from "../ui/fields.tsx";
import { BanIcon, FolderIcon, ShieldIcon } from "../ui/icons.ts";

export const LIMIT_NAMES = ["only", "never", "never_run", "outside"] as const satisfies (keyof Limits)[];

const ICONS = { only: FolderIcon, never: BanIcon, never_run: BanIcon, outside: ShieldIcon };
const EXAMPLES = { only: "src/**", never: "migrations/**", never_run: "git push", outside: "npm install" };

export function LimitList({ limits }: { limits: Limits }): ReactNode {
  const names = LIMIT_NAMES.filter((name) => limits[name]?.length);
  if (names.length === 0) return null;
  return (
    <ul className="facts" aria-label={t.limits.label}>
      {names.map((name) => {
        const Icon = ICONS[name];
        return (
          <li key={name} className={name}>
            <Icon /> {t.limits[name]} <Literals items={limits[name]} />
          </li>
        );
      })}
    </ul>
  );
}

export function Literals({ items }: { items: string[] | undefined }): ReactNode {
  return [...new Set(items)].map((item) => <LiteralList key={item} items={[item]} />);
}

export function LimitFields({ limits, onChange }: { limits: Limits; onChange(limits: Limits): void }): ReactNode {
  return (
    <div className="field-pairs">
      {LIMIT_NAMES.map((name) => (
        <ListField
          key={name}
          label={t.limits[name]}
          placeholder={t.forExample(EXAMPLES[name])}
          value={limits[name]}
          onChange={(list) => onChange({ ...limits, [name]: list.length > 0 ? list : undefined })}
        />
      ))}
    </div>
  );
}
