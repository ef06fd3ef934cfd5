// The script that a docs page includes. It stays small: all else loads when a snippet nears the viewport.

import type * as Snippet from "./snippet.ts";

const TAG = "twinform-snippet";
const BLOCKS = ".language-hcl, .language-terraform, .language-tf";
const ATTRIBUTES = ["tabs", "theme", "editable", "playground"];

// A module is not told which script it is.
const script = (document.currentScript ?? document.querySelector("script[src*='widget.js']")) as HTMLScriptElement;
const options = { ...Object.fromEntries(new URL(script.src).searchParams), ...script.dataset };
/** Those that the page did not ask for one by one. */
const automatic = new WeakSet<Element>();
const nearing = new IntersectionObserver(
  (entries) => entries.filter((entry) => entry.isIntersecting).forEach(({ target }) => void upgrade(target)),
  { rootMargin: "300px" },
);

if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", start);
else start();

function start(): void {
  if (customElements.get(TAG)) return;
  customElements.define(
    TAG,
    class extends HTMLElement {
      connectedCallback(): void {
        if (!this.shadowRoot) nearing.observe(this);
      }

      disconnectedCallback(): void {
        nearing.unobserve(this);
      }
    },
  );
  if (options["auto"] !== undefined && options["auto"] !== "false") {
    wrapBlocks();
    // Some sites change their pages without loading another.
    new MutationObserver(wrapBlocks).observe(document.body, { childList: true, subtree: true });
  }
}

/** Generators put the class on the code, on its `pre`, or on a box around both. */
function wrapBlocks(): void {
  for (const marked of document.querySelectorAll(BLOCKS)) {
    const block = marked.closest("pre") ?? (marked.querySelector("pre") && marked);
    if (!block || marked.closest(`${TAG}, [data-twinform=off]`)) continue;
    const element = document.createElement(TAG);
    automatic.add(element);
    block.replaceWith(element);
    element.append(block);
  }
}

async function upgrade(element: Element): Promise<void> {
  nearing.unobserve(element);
  for (const name of ATTRIBUTES) {
    const usual = options[name];
    if (usual !== undefined && !element.hasAttribute(name)) element.setAttribute(name, usual);
  }
  let snippet: typeof Snippet;
  try {
    snippet = await import(new URL("snippet.js", script.src).href);
  } catch {
    const advice = `Twinform could not load from ${new URL(".", script.src)}. That host must be reachable and allow CORS.`;
    if (automatic.has(element)) console.warn(advice);
    else element.append(Object.assign(document.createElement("p"), { role: "alert", textContent: advice }));
    return;
  }
  await snippet.mount(element, automatic.has(element));
}
