// The page as a user sees it.

import assert from "node:assert/strict";

import type { Download, Locator, Page } from "playwright-core";

type View = "TypeScript" | "Python" | "HCL" | "JSON" | "Graph" | "Migrate";

export class Playground {
  readonly page: Page;
  readonly source: Locator;
  readonly output: Locator;
  readonly problems: Locator;
  readonly notices: Locator;
  readonly staleMark: Locator;
  readonly requests: string[] = [];
  uncaughtErrors: string[] = [];
  readonly #address: string;

  constructor(page: Page, address: string) {
    this.page = page;
    this.#address = address;
    this.source = page.getByRole("region", { name: "Source" }).locator(".cm-content");
    this.output = page.getByRole("region", { name: "Output" }).locator(".cm-content");
    this.problems = page.getByRole("region", { name: "Problems" });
    this.notices = page.getByRole("log", { name: "Notices" });
    this.staleMark = page.getByText("Out of date");
    page.context().on("request", (request) => this.requests.push(request.url()));
    page.on("pageerror", (error) => this.uncaughtErrors.push(error.message));
  }

  async goto(): Promise<void> {
    await this.page.goto(this.#address);
  }

  /** Opens the page, and waits for the example's code. */
  async load(): Promise<void> {
    await this.goto();
    // A compact screen opens with the source.
    await this.page.locator(".output .cm-content").filter({ hasText: "TerraformStack" }).waitFor({ state: "attached" });
  }

  /** Opens the page, and then an empty file. */
  async loadEmpty(): Promise<void> {
    await this.load();
    await this.choose("Examples", "An empty file");
    await this.button("1 file").waitFor();
    await this.settle();
  }

  button(name: string): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  /** The rows under Problems that have this code, and this name or location. The core's wording may change. */
  problem(code: string, text: string | RegExp = ""): Locator {
    return this.problems.locator(`[data-code="${code}"]`).filter({ hasText: text });
  }

  fileNames(): Promise<string[]> {
    return this.page.getByRole("list", { name: "Files" }).getByRole("listitem").allInnerTexts();
  }

  async paste(text: string): Promise<void> {
    await this.source.press("ControlOrMeta+a");
    await this.page.keyboard.insertText(text);
  }

  async pick(files: Record<string, string | Buffer>): Promise<void> {
    const [chooser] = await Promise.all([this.page.waitForEvent("filechooser"), this.button("Open files…").click()]);
    await chooser.setFiles(
      Object.entries(files).map(([name, content]) => ({ name, mimeType: "", buffer: Buffer.from(content) })),
    );
  }

  async pickFolder(path: string): Promise<void> {
    const [chooser] = await Promise.all([this.page.waitForEvent("filechooser"), this.button("Open folder…").click()]);
    await chooser.setFiles(path);
  }

  /** A script cannot make a drag that holds a folder, so the browser is asked to. */
  async dropFromDisk(...paths: string[]): Promise<void> {
    const browser = await this.page.context().newCDPSession(this.page);
    const box = await this.page.getByRole("main").boundingBox();
    assert.ok(box);
    const data = { items: [], files: paths, dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"] as const) {
      await browser.send("Input.dispatchDragEvent", { type, data, x: box.x + 100, y: box.y + 100 });
    }
  }

  async drop(name: string, text: string): Promise<void> {
    const dataTransfer = await this.page.evaluateHandle(
      (file) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([file.text], file.name));
        return transfer;
      },
      { name, text },
    );
    await this.page.getByRole("main").dispatchEvent("drop", { dataTransfer });
  }

  /** Waits for text in the part of the output that is on screen. */
  async shows(text: string): Promise<void> {
    await this.output.filter({ hasText: text }).waitFor();
  }

  /** Waits until nothing is being converted or downloaded. */
  async settle(): Promise<void> {
    await this.page.locator(".activity:empty").waitFor({ state: "attached" });
  }

  /** The whole text of a view, by way of its copy button: the editor draws only the lines on screen. */
  async read(view: View): Promise<string> {
    await this.settle();
    await this.show(view);
    await this.settle();
    return this.copy(view);
  }

  async show(view: View): Promise<void> {
    await this.page.getByRole("tab", { name: view }).click();
  }

  /** `view` is the form of the source, which the right side then shows. */
  async swap(view: View): Promise<void> {
    await this.settle();
    await this.button("Swap the sides").click();
    await this.page.getByRole("tab", { name: view, selected: true }).waitFor();
  }

  async verdict(): Promise<string | undefined> {
    await this.settle();
    return (await this.page.getByRole("banner").getByText("Round trip").allInnerTexts())[0];
  }

  async choose(setting: string, option: string): Promise<void> {
    await this.page.getByRole("combobox", { name: setting, exact: true }).selectOption(option);
  }

  async download(): Promise<Download> {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.button("Download").click()]);
    return download;
  }

  async copy(subject: string): Promise<string> {
    await this.button(`Copy ${subject}`).click();
    await this.button(`Copied ${subject}`).waitFor();
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  dialog(name: string): Locator {
    return this.page.getByRole("dialog", { name });
  }

  /** Opens the workspace whose title or preview has this text. */
  async returnTo(text: string): Promise<void> {
    await this.button("Earlier").click();
    await this.dialog("Earlier").locator(".workspace").filter({ hasText: text }).click();
    await this.dialog("Earlier").waitFor({ state: "detached" });
  }

  /** Presses the button of the notice with this text. */
  async undo(text: string): Promise<void> {
    await this.notices.locator(".notice").filter({ hasText: text }).getByRole("button", { name: "Undo" }).click();
  }

  /** All that the browser keeps for the site, once the page has saved. */
  async stored(): Promise<string> {
    return this.page.evaluate(async () => {
      document.dispatchEvent(new Event("visibilitychange"));
      await new Promise((done) => setTimeout(done));
      const result = <T>(request: IDBRequest<T>): Promise<T> =>
        new Promise((done) => (request.onsuccess = (): void => done(request.result)));
      const transaction = (await result(indexedDB.open("twinform"))).transaction(["records", "contents"]);
      const [records, contents] = await Promise.all(
        ["records", "contents"].map((name) => result(transaction.objectStore(name).getAll())),
      );
      const texts = contents?.map((bytes: Uint8Array) => new TextDecoder().decode(bytes));
      return JSON.stringify([records, texts, localStorage, sessionStorage]);
    });
  }

  downloadedSchemas(): string[] {
    return this.requests.flatMap((url) => /\/schemas\/(.+)\.bin$/.exec(url)?.[1] ?? []);
  }
}
