// The script that a docs page includes. It stays small: all else loads when a snippet nears the viewport.

import { AUTOMATIC, HCL_BLOCKS, isOn, type Options, TAG } from "./marks.ts";
import type * as Mounting from "./mounting.ts";

const script = (document.currentScript as HTMLScriptElement | null) ?? findModule();
const options: Options = { ...Object.fromEntries(new URL(script.src).searchParams), ...script.dataset };
const found = new WeakSet<Element>();
const nearing = new IntersectionObserver(
  (entries) => entries.filter((entry) => entry.isIntersecting).forEach(({ target }) => void upgrade(target)),
  // The second is for pages that scroll in a pane of their own.
  { rootMargin: "300px", scrollMargin: "300px" } as IntersectionObserverInit,
);

if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", start);
else start();

/** A module is not told which script it is, and a classic script cannot say `import.meta`. A stack trace has both. */
function findModule(): { src: string; dataset?: DOMStringMap } {
  const src = /\w+:\/\/.+(?=:\d+:\d+\)?$)/m.exec(new Error().stack ?? "")?.[0] ?? location.href;
  // WebKit leaves the query out of a trace.
  const path = (address: string): string => address.replace(/[?#].*/, "");
  return [...document.scripts].find((script) => path(script.src) === path(src)) ?? { src };
}

function start(): void {
  if (customElements.get(TAG)) return;
  customElements.define(
    TAG,
    class extends HTMLElement {
      connectedCallback(): void {
        if (this.shadowRoot) return;
        // A page that restores a copy of itself brings back an empty snippet, and its block gets a new one.
        if (this.hasAttribute(AUTOMATIC)) this.remove();
        else nearing.observe(this);
      }

      disconnectedCallback(): void {
        nearing.unobserve(this);
      }
    },
  );
  if (isOn(options["auto"])) {
    findBlocks();
    // Some sites change their pages without loading another.
    new MutationObserver(findBlocks).observe(document, { childList: true, characterData: true, subtree: true });
  }
}

function findBlocks(): void {
  for (const block of document.querySelectorAll(HCL_BLOCKS)) {
    if (!found.has(block)) nearing.observe(block);
    found.add(block);
  }
}

async function upgrade(element: Element): Promise<void> {
  const isSnippet = element.localName === TAG;
  nearing.unobserve(element);
  let mounting: typeof Mounting;
  try {
    mounting = await import(new URL("snippet.js", script.src).href);
  } catch {
    const advice = `Twinform could not load from ${new URL(".", script.src)}. That host must be reachable and allow CORS.`;
    if (isSnippet) element.append(Object.assign(document.createElement("p"), { role: "alert", textContent: advice }));
    else console.warn(advice);
    return;
  }
  if (isSnippet) return mounting.fill(element as HTMLElement, options);
  await mounting.addSnippetBefore(element, options);
  found.delete(element);
  findBlocks();
}
