// The tabs of one module, and what each of them shows.

import type { Editor } from "../editor/editor.ts";
import type { Problem } from "../library/types.ts";
import { chosenLanguage, chooseLanguage, followLanguage, type Tab, TITLES, tabsOf } from "./choice.ts";
import { editorIn, listingOf } from "./code.ts";
import { ask } from "./connection.ts";
import { button, drawingOf, label, make } from "./elements.ts";
import { isOn, type Options } from "./marks.ts";
import { holdPlaceAt, keepPlace } from "./place.ts";
import type { File } from "./reading.ts";

export class Snippet {
  readonly #host: Element;
  /** The page's own block, if the snippet stands before one. It serves as the HCL tab, with all that its author marked. */
  readonly #original: Element | undefined;
  readonly #options: Options;
  readonly #tabs: Map<Tab, HTMLElement>;
  readonly #editors: Editor[] = [];
  readonly #frame = make("div", { className: "snippet" });
  readonly #panel = make("div", { className: "pane", role: "tabpanel" });
  readonly #sourceBox = make("div", {});
  readonly #outputBox = make("div", { hidden: true });
  readonly #activity = make("p", { className: "activity", role: "status" });
  readonly #messages = make("div", { className: "messages", role: "status" });
  readonly #link = make("a", { className: "quiet-button", target: "_blank", rel: "noopener" });
  #files: File[];
  #tab: Tab = "hcl";
  /** The text that Copy takes while the source is hidden. */
  #output: string | undefined;
  #isBusy = false;

  constructor(root: ShadowRoot, files: File[], options: Options, original?: Element) {
    this.#host = root.host;
    this.#original = original;
    this.#options = options;
    this.#files = files;
    const tabs = tabsOf(this.#setting("tabs"));
    this.#tabs = new Map(tabs.map((tab) => [tab, this.#makeTab(tab)]));

    this.#panel.append(this.#sourceBox, this.#outputBox);
    this.#frame.append(this.#makeBar(), this.#activity, this.#panel, this.#messages);
    this.#frame.dataset["theme"] = this.#setting("theme") ?? "";
    // Docs sites turn pages and open their search on single keys.
    for (const type of ["keydown", "keypress", "keyup"]) {
      this.#frame.addEventListener(type, (event) => event.stopPropagation());
    }
    for (const type of ["click", "input"]) this.#frame.addEventListener(type, () => holdPlaceAt(this.#host), true);
    root.replaceChildren(this.#frame);

    files.forEach((file, at) => this.#addSource(file, at));
    followLanguage(this.#host, (tab) => this.#tabs.has(tab) && this.#select(tab));
    this.#showSource([]);
    this.#select(tabs.find((tab) => tab === chosenLanguage()) ?? tabs[0]);
  }

  destroy(): void {
    for (const editor of this.#editors) editor.destroy();
  }

  #setting(name: string): string | undefined {
    return this.#host.getAttribute(name) ?? this.#options[name];
  }

  #makeBar(): HTMLElement {
    const list = make("div", { className: "tabs", role: "tablist", ariaLabel: "Forms" }, ...this.#tabs.values());
    list.addEventListener("keydown", (event) => this.#moveBetweenTabs(event));
    const copy = button("", () => void this.#copy(copy));
    label(copy, "copy", "Copy");
    label(this.#link, "open", "Open in playground");
    return make("div", { className: "bar" }, list, copy, this.#link);
  }

  #makeTab(tab: Tab): HTMLElement {
    const choose = (): void => (tab === "graph" ? this.#select(tab) : chooseLanguage(tab));
    return Object.assign(button(TITLES[tab], choose), { className: "tab", role: "tab" });
  }

  #addSource(file: File, at: number): void {
    const isAlone = this.#files.length === 1;
    const name = isAlone ? "HCL" : file.name;
    this.#sourceBox.append(...captionOf(isAlone ? file.title : (file.title ?? file.name)));
    if (!isOn(this.#setting("editable"))) return this.#sourceBox.append(listingOf(file.text, "hcl", name));
    const box = this.#sourceBox.appendChild(make("div", { className: "editor" }));
    // Another tab shows the editor only while it has no result. A result must not hide the editor while the reader uses
    // it.
    const stay = (): void => this.#select("hcl");
    box.addEventListener("focusin", stay);
    const edit = (text: string): void => {
      this.#files = this.#files.with(at, { ...file, text });
      stay();
    };
    this.#editors.push(editorIn(box, file.text, name, edit));
  }

  #moveBetweenTabs(event: KeyboardEvent): void {
    const all = [...this.#tabs.values()];
    const at = all.indexOf(event.target as HTMLElement);
    const next = { ArrowLeft: at - 1, ArrowRight: (at + 1) % all.length, Home: 0, End: -1 }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    all.at(next)?.focus();
    all.at(next)?.click();
  }

  #select(tab: Tab): void {
    const tabStop = this.#tabs.has(tab) ? tab : [...this.#tabs.keys()][0];
    for (const [own, element] of this.#tabs) {
      Object.assign(element, { ariaSelected: String(own === tab), tabIndex: own === tabStop ? 0 : -1 });
    }
    this.#tab = tab;
    this.#panel.ariaLabel = TITLES[tab];
    this.#activity.textContent = tab === "hcl" ? "" : "Converting…";
    if (tab === "hcl" && !this.#outputBox.hidden) this.#showSource([]);
    void this.#update();
  }

  /** Edits and choices made meanwhile collapse into one next conversion. */
  async #update(): Promise<void> {
    if (this.#isBusy) return;
    const [files, tab] = [this.#files, this.#tab];
    const isCurrent = (): boolean => files === this.#files && tab === this.#tab;
    this.#isBusy = true;
    this.#panel.ariaBusy = "true";
    const linking = this.#updateLink();
    try {
      const source = Object.fromEntries(files.map(({ name, text }) => [name, `${text}\n`]));
      const { text, problems } = await (tab === "graph"
        ? ask("graph", source, { format: "svg" })
        : ask("convert", source, { to: tab === "hcl" ? "json" : tab }));
      await linking;
      if (isCurrent()) this.#show(tab, text, problems);
    } catch (error) {
      const retry = button("Try again", () => this.#select(this.#tab));
      this.#showSource([make("p", { className: "error" }, (error as Error).message, retry)]);
    }
    this.#isBusy = false;
    if (!isCurrent()) return this.#update();
    this.#panel.ariaBusy = "false";
    this.#activity.textContent = "";
  }

  async #updateLink(): Promise<void> {
    try {
      const playground = new URL(this.#setting("playground") ?? new URL(".", import.meta.url), location.href);
      if (!/^https?:$/.test(playground.protocol)) return;
      // A link holds one text, and a module's files mean the same when they are joined.
      const text = joined(this.#files.filter(({ name }) => /\.(tf|tofu)$/.test(name)));
      this.#link.href = await ask("link", text, playground.href, this.#tab === "hcl" ? {} : { view: this.#tab });
    } catch {
      // The address is wrong or the text too long for a link, or the conversion reports the same failure.
      this.#link.removeAttribute("href");
    }
  }

  /** Without a result, the source shows beside its errors. */
  #show(tab: Tab, text: string | null, problems: Problem[]): void {
    const messages = problems
      .filter(({ severity }) => severity === "error" || (severity === "warning" && tab !== "hcl"))
      .map(({ code, severity, file, line, message, remedy }) => {
        const place = this.#files.length > 1 ? `${file}, line ${line}: ` : `Line ${line}: `;
        const name = make("span", { className: "problem-code" }, code);
        return make("p", { className: severity }, `${line ? place : ""}${message} ${remedy} `, name);
      });
    if (tab === "hcl" || text === null) return this.#showSource(messages);
    const view = tab === "graph" ? drawingOf(text) : listingOf(text.trimEnd(), tab, TITLES[tab]);
    this.#output = text;
    this.#rearrange(messages, [...captionOf(this.#files.length === 1 ? this.#files[0]?.title : undefined), view]);
  }

  #showSource(messages: HTMLElement[]): void {
    this.#output = undefined;
    this.#rearrange(messages, []);
  }

  /** Every change of the snippet's size is made here. */
  #rearrange(messages: HTMLElement[], output: HTMLElement[]): void {
    const hasOutput = output.length > 0;
    const usesOriginal = Boolean(this.#original) && !hasOutput && this.#editors.length + messages.length === 0;
    keepPlace(this.#original ? [this.#host, this.#original] : [this.#host], () => {
      this.#messages.replaceChildren(...messages);
      this.#outputBox.replaceChildren(...output);
      this.#outputBox.hidden = !hasOutput;
      this.#sourceBox.hidden = hasOutput || usesOriginal;
      if (this.#original) this.#host.toggleAttribute("data-covering", !usesOriginal);
    });
  }

  async #copy(control: HTMLElement): Promise<void> {
    try {
      await navigator.clipboard.writeText(this.#output ?? joined(this.#files));
      label(control, "done", "Copied");
    } catch {
      this.#activity.textContent = "Could not copy";
    }
    setTimeout(() => {
      label(control, "copy", "Copy");
      if (!this.#isBusy) this.#activity.textContent = "";
    }, 1500);
  }
}

function captionOf(title: string | undefined): HTMLElement[] {
  return title ? [make("p", { className: "caption" }, title)] : [];
}

function joined(files: File[]): string {
  return files.map(({ text }) => `${text}\n`).join("\n");
}
