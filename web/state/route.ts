import { notice } from "./notice.ts";
import { observable } from "./observable.ts";

export type Page = { page: "new" } | { page: "rules" } | { page: "session"; id: string };
export type Route = Page & { tour: boolean };

/** Kept in the address's fragment: `#/`, `#/rules` or `#/sessions/ID`, each also under `#/tour`. */
export const route = observable<Route>({ page: "new", tour: false });

export function watchRoute(): void {
  const read = (): void => {
    notice.set(undefined);
    route.set(parseRoute(location.hash));
  };
  addEventListener("hashchange", read);
  read();
}

export function hrefOf(to: Page, tour: boolean = route.get().tour): string {
  const path = to.page === "session" ? `sessions/${to.id}` : to.page === "rules" ? "rules" : "";
  return `#/${tour ? "tour/" : ""}${path}`;
}

export function navigate(to: Page, tour: boolean = route.get().tour): void {
  history.pushState(null, "", hrefOf(to, tour));
  notice.set(undefined);
  route.set({ ...to, tour });
}

function parseRoute(hash: string): Route {
  const parts = hash.split("/").slice(1);
  const tour = parts[0] === "tour";
  const [page, id] = tour ? parts.slice(1) : parts;
  if (page === "sessions" && id) return { page: "session", id, tour };
  return { page: page === "rules" ? "rules" : "new", tour };
}
