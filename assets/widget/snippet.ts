// The tabs that take the place of an HCL block.

import { Editor } from "../editor/editor.ts";
import type { Problem } from "../library/types.ts";
import { chosenLanguage, chooseLanguage, followLanguage, type Tab, TITLES, tabsOf } from "./choice.ts";
import { ask } from "./connection.ts";
import { button, make, pictureOf, sourceOf } from "./elements.ts";

/** Filled in by tools/bundle.ts. */
declare const STYLES: string;

const sheet = new CSSStyleSheet();
sheet.replaceSync(STYLES);

/** A block that was only found by its class stays as it is unless it converts: it may be a fragment. */
export async function mount(host: Element, isAutomatic: boolean): Promise<void> {
  const source = sourceOf(host);
  try {
    if (isAutomatic && (await ask("convert", { "main.tf": source }, { to: "json" })).text === null) return;
  } catch (error) {
    return console.warn((error as Error).message);
  }
  if (!host.shadowRoot) new Snippet(host, source).start();
}

class Snippet {
  readonly #host: Element;
  readonly #tabs: Map<Tab, HTMLElement>;
  readonly #panel = make("div", { className: "pane", role: "tabpanel" });
  readonly #sourceBox = make("div", { className: "editor" });
  readonly #outputBox = make("div", { className: "editor" });
  readonly #pictureBox = make("div", { className: "drawing", tabIndex: 0, role: "img", ariaLabel: "The graph" });
  readonly #messages = make("div", { className: "messages", role: "status" });
  readonly #link = make("a", { className: "quiet-button", target: "_blank", rel: "noopener" }, "Open in playground");
  #output: Editor | undefined;
  #source: string;
  #tab: Tab;
  /** What Copy takes. */
  #text = "";
  #isBusy = false;

  constructor(host: Element, source: string) {
    const tabs = tabsOf(host.getAttribute("tabs"));
    this.#host = host;
    this.#source = source;
    this.#tabs = new Map(tabs.map((tab) => [tab, this.#makeTab(tab)]));
    this.#tab = tabs.find((tab) => tab === chosenLanguage()) ?? tabs[0];
  }

  start(): void {
    const list = make("div", { className: "tabs", role: "tablist", ariaLabel: "Forms" }, ...this.#tabs.values());
    list.addEventListener("keydown", (event) => this.#step(event));
    const copy = button("Copy", () => void this.#copy(copy));
    const frame = make("div", { className: "snippet" }, make("div", { className: "bar" }, list, copy, this.#link));
    this.#panel.append(this.#sourceBox, this.#outputBox, this.#pictureBox);
    frame.append(this.#panel, this.#messages);
    // Docs sites turn pages and open their search on single keys.
    frame.addEventListener("keydown", (event) => event.stopPropagation());
    const root = this.#host.attachShadow({ mode: "open" });
    root.adoptedStyleSheets = [sheet];
    root.append(frame);

    const isEditable = ![null, "false"].includes(this.#host.getAttribute("editable"));
    const edit = (_: number, text: string): void => {
      this.#source = text;
      void this.#update();
    };
    new Editor(this.#sourceBox, isEditable, edit).show(0, "HCL", "hcl", this.#source);
    followLanguage(this.#host, (tab) => this.#tabs.has(tab) && this.#select(tab));
    this.#reveal(this.#sourceBox);
    this.#select(this.#tab);
  }

  #makeTab(tab: Tab): HTMLElement {
    const choose = (): void => (tab === "graph" ? this.#select(tab) : chooseLanguage(tab));
    return Object.assign(button(TITLES[tab], choose), { className: "tab", role: "tab" });
  }

  #step(event: KeyboardEvent): void {
    const all = [...this.#tabs.values()];
    const at = all.indexOf(event.target as HTMLElement);
    const next = { ArrowLeft: at - 1, ArrowRight: (at + 1) % all.length, Home: 0, End: -1 }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    all.at(next)?.focus();
    all.at(next)?.click();
  }

  #select(tab: Tab): void {
    this.#tab = tab;
    for (const [own, element] of this.#tabs) {
      Object.assign(element, { ariaSelected: String(own === tab), tabIndex: own === tab ? 0 : -1 });
    }
    this.#panel.ariaLabel = TITLES[tab];
    if (tab === "hcl") this.#reveal(this.#sourceBox);
    else this.#messages.replaceChildren(make("p", {}, "Converting…"));
    void this.#update();
  }

  /** Edits and choices made meanwhile collapse into one next conversion. */
  async #update(): Promise<void> {
    if (this.#isBusy) return;
    const [source, tab] = [this.#source, this.#tab];
    const isCurrent = (): boolean => source === this.#source && tab === this.#tab;
    this.#isBusy = true;
    this.#panel.ariaBusy = "true";
    try {
      const files = { "main.tf": source };
      const { text, problems } = await (tab === "graph"
        ? ask("graph", files, { format: "svg" })
        : ask("convert", files, { to: tab === "hcl" ? "json" : tab }));
      if (isCurrent()) this.#show(tab, text, problems);
      const playground = new URL(this.#host.getAttribute("playground") ?? new URL(".", import.meta.url), location.href);
      if (/^https?:$/.test(playground.protocol)) this.#link.href = await ask("link", source, playground.href);
    } catch (error) {
      const retry = button("Try again", () => this.#select(this.#tab));
      this.#reveal(this.#sourceBox);
      this.#messages.replaceChildren(make("p", { className: "error" }, (error as Error).message, retry));
    }
    this.#isBusy = false;
    this.#panel.ariaBusy = "false";
    if (!isCurrent()) await this.#update();
  }

  /** Without a result, the source shows beside its errors. */
  #show(tab: Tab, text: string | null, problems: Problem[]): void {
    const worded = problems
      .filter(({ severity }) => severity === "error" || (severity === "warning" && tab !== "hcl"))
      .map(({ severity, line, message, remedy }) =>
        make("p", { className: severity }, `${line ? `Line ${line}: ` : ""}${message} ${remedy}`),
      );
    this.#messages.replaceChildren(...worded);
    this.#text = text ?? "";
    if (tab === "hcl" || text === null) return this.#reveal(this.#sourceBox);
    if (tab === "graph") {
      this.#pictureBox.replaceChildren(pictureOf(text));
      return this.#reveal(this.#pictureBox);
    }
    this.#reveal(this.#outputBox);
    this.#output ??= new Editor(this.#outputBox, false);
    this.#output.show(Object.keys(TITLES).indexOf(tab), TITLES[tab], tab, "");
    this.#output.replaceText(text.trimEnd());
  }

  #reveal(shown: HTMLElement): void {
    for (const box of [this.#sourceBox, this.#outputBox, this.#pictureBox]) box.hidden = box !== shown;
  }

  async #copy(control: HTMLElement): Promise<void> {
    try {
      await navigator.clipboard.writeText(this.#sourceBox.hidden ? this.#text : `${this.#source}\n`);
      control.textContent = "Copied";
    } catch {
      control.textContent = "Could not copy";
    }
    setTimeout(() => (control.textContent = "Copy"), 1500);
  }
}
