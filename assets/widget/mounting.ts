// Puts snippets on the page. The page's own nodes are only read: its framework must find them as it left them.

import { ask } from "./connection.ts";
import { AUTOMATIC, HCL_BLOCKS, type Options, TAG } from "./marks.ts";
import { keepPlace, pageAtRest } from "./place.ts";
import { blocksIn, type File, filesIn, textOf, titleIn } from "./reading.ts";
import { Snippet } from "./snippet.ts";

/** Filled in by tools/bundle.ts. */
declare const STYLES: { snippet: string; page: string };

/** What generators put around one block. */
const BOXES = ".highlight, div[class*=language-], .expressive-code > figure";
const CHANGES = { childList: true, characterData: true, subtree: true };

const [snippetSheet, pageSheet] = [sheetOf(STYLES.snippet), sheetOf(STYLES.page)];
const filled = new WeakSet<Element>();

/** Shows the blocks in an author's `<twinform-snippet>` as tabs, and follows what the page does to them. */
export async function fill(host: HTMLElement, options: Options): Promise<void> {
  await pageAtRest();
  if (filled.has(host)) return;
  filled.add(host);
  let shown: string | undefined;
  let snippet: Snippet | undefined;
  const show = (): void => {
    const files = filesIn(host);
    // An empty snippet waits for its text, unless the reader is to write that.
    const isEmpty = !snippet && files.every(({ text }) => !text) && !host.hasAttribute("editable");
    if (isEmpty || JSON.stringify(files) === shown) return;
    shown = JSON.stringify(files);
    keepPlace([host], () => {
      snippet?.destroy();
      snippet = new Snippet(rootOf(host), files, options);
    });
  };
  show();
  new MutationObserver(show).observe(host, CHANGES);
}

/**
 * Puts a snippet before a block that was found by its language, unless the block does not convert: it may be a
 * fragment. Ends once the page has changed, moved or removed the block, and leaves nothing behind.
 */
export async function addSnippetBefore(block: Element, options: Options): Promise<void> {
  const file: File = { name: "main.tf", title: undefined, text: textOf(block) };
  const isSame = (): boolean => block.matches(HCL_BLOCKS) && textOf(block) === file.text;
  if (!(await converts(file))) return changed(block, isSame);
  await pageAtRest();
  if (!block.isConnected || !isSame()) return;

  const { first, original, isBoxed } = partsOf(block);
  const host = document.createElement(TAG);
  const { marginTop, marginBottom } = getComputedStyle(original);
  host.toggleAttribute(AUTOMATIC, true);
  host.toggleAttribute("data-boxed", isBoxed);
  host.style.setProperty("--above", marginTop);
  host.style.setProperty("--below", marginBottom);
  const root = rootOf(host);
  const snippet = keepPlace([host, original], () => {
    if (!document.adoptedStyleSheets.includes(pageSheet)) document.adoptedStyleSheets.push(pageSheet);
    first.before(host);
    return new Snippet(root, [{ ...file, title: titleIn(original) }], options, original);
  });
  await changed(original, () => host.nextElementSibling === first && partsOf(block).first === first && isSame());
  keepPlace([host, original], () => host.remove());
  snippet.destroy();
}

async function converts({ name, text }: File): Promise<boolean> {
  try {
    return text !== "" && (await ask("convert", { [name]: text }, { to: "json" })).text !== null;
  } catch (error) {
    console.warn((error as Error).message);
    return false;
  }
}

/**
 * `original` holds the code and its line numbers, and the snippet goes before `first`. In a generator's box both are
 * children of the box, so that a title stays above them and a code group keeps its own children.
 */
function partsOf(block: Element): { first: Element; original: Element; isBoxed: boolean } {
  const table = block.closest("table");
  const code = table?.querySelectorAll("pre").length === 2 && blocksIn(table).length === 1 ? table : block;
  const box = code.parentElement?.closest(BOXES);
  const original = box && blocksIn(box).length === 1 && [...box.children].find((child) => child.contains(code));
  if (!original) return { first: code, original: code, isBoxed: false };
  // VitePress's button finds the code by counting the elements after it.
  let first = original;
  while (first.previousElementSibling?.matches("button, .lang")) first = first.previousElementSibling;
  return { first, original, isBoxed: true };
}

/** Waits until `holds` no longer does, after a change in that part of the page or beside it. */
function changed(part: Element, holds: () => boolean): Promise<void> {
  return new Promise((resolve) => {
    const check = (): void => {
      if (holds()) return;
      observer.disconnect();
      resolve();
    };
    const observer = new MutationObserver(check);
    observer.observe(part, CHANGES);
    if (part.parentNode) observer.observe(part.parentNode, { childList: true });
    check();
  });
}

function rootOf(host: HTMLElement): ShadowRoot {
  if (host.shadowRoot) return host.shadowRoot;
  const root = host.attachShadow({ mode: "open" });
  root.adoptedStyleSheets = [snippetSheet];
  return root;
}

function sheetOf(styles: string): CSSStyleSheet {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(styles);
  return sheet;
}
