import { type ReactNode, useState } from "react";
import { t } from "../i18n/index.ts";
import { Button } from "../ui/button.tsx";

const SEARCH_FROM = 8;
const AT_ONCE = 100;

interface SearchedList<Item> {
  /** The search box, once the list is long enough to need one. */
  search: ReactNode;
  shown: Item[];
  /** Goes below the list. */
  more: ReactNode;
}

export function useSearchedList<Item>(
  items: Item[],
  label: string,
  textOf: (item: Item) => string,
): SearchedList<Item> {
  const [query, setQuery] = useState("");
  const [limit, setLimit] = useState(AT_ONCE);
  const wanted = query.trim().toLowerCase();
  const found = wanted ? items.filter((item) => textOf(item).toLowerCase().includes(wanted)) : items;
  return {
    search: (items.length >= SEARCH_FROM || query) && (
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        value={query}
        onChange={(event) => setQuery(event.target.value)}
      />
    ),
    shown: found.slice(0, limit),
    more: (
      <>
        {wanted && found.length === 0 && <p className="hint">{t.nothingFound}</p>}
        {found.length > limit && (
          <Button look="quiet" onClick={() => setLimit(limit + AT_ONCE)}>
            {t.showMore}
          </Button>
        )}
      </>
    ),
  };
}
