// The tabs, and the reader's language, which all snippets of a site share.

import type { Target } from "../library/api.ts";
import { TAG } from "./marks.ts";

export type Tab = Target | "graph";
export const TITLES: Record<Tab, string> = {
  hcl: "HCL",
  typescript: "TypeScript",
  python: "Python",
  json: "JSON",
  graph: "Graph",
};

const KEY = "twinform.language";
const followers = new WeakMap<Element, (tab: Tab) => unknown>();
let chosen: string | null = null;

try {
  chosen = localStorage.getItem(KEY);
} catch {
  // Where storage is blocked, the choice lasts as long as the page.
}

/** From an attribute such as "hcl, python". */
export function tabsOf(attribute: string | undefined): [Tab, ...Tab[]] {
  const names = new Set(attribute?.toLowerCase().match(/[^\s,]+/g));
  const unknown = [...names].filter((name) => !Object.hasOwn(TITLES, name));
  if (unknown.length > 0) console.warn(`Twinform has no tab ${unknown.join()}. It has ${Object.keys(TITLES).join()}.`);
  const known = [...names].filter((name) => Object.hasOwn(TITLES, name));
  return (known.length > 0 ? known : Object.keys(TITLES)) as [Tab, ...Tab[]];
}

export function chosenLanguage(): string | null {
  return chosen;
}

export function followLanguage(host: Element, follow: (tab: Tab) => unknown): void {
  followers.set(host, follow);
}

export function chooseLanguage(tab: Tab): void {
  chosen = tab;
  for (const host of document.querySelectorAll(TAG)) followers.get(host)?.(tab);
  try {
    localStorage.setItem(KEY, tab);
  } catch {
    // As above.
  }
}
