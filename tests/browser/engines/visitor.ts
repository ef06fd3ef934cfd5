// The page as a user of any browser sees it. All that the suite knows of the page's markup is here.

import { Key, type WebDriver, type WebElement } from "selenium-webdriver";

const PATIENCE_MS = 120_000;

/** The elements that have each role without saying so. */
const IMPLICIT = { button: "button", combobox: "select", dialog: "dialog", region: "section", link: "a[href]" };

/** A role and a name. Without a name, any element of the role will do. */
type Control = [role: string, name?: string];

/** Each is a way down from the document. */
export const PARTS = {
  source: [["region", "Source"], ["textbox"]],
  output: [["region", "Output"], ["textbox"]],
  graph: [["application"]],
  examples: [["combobox", "Examples"]],
  share: [["button", "Share"]],
  copyLink: [["button", "Copy link"]],
  download: [["button", "Download"]],
  copyCode: [["button", "Copy TypeScript"]],
  notices: [["log", "Notices"]],
  migration: [["region", "What changes"]],
} satisfies Record<string, Control[]>;

export class Visitor {
  readonly driver: WebDriver;

  constructor(driver: WebDriver) {
    this.driver = driver;
  }

  /** WebDriver has no way to find an element by its role, so the page is asked. */
  find(way: Control[]): Promise<WebElement> {
    return this.until(`${JSON.stringify(way)} is shown`, () => this.driver.executeScript(follow, way, IMPLICIT));
  }

  async press(way: Control[]): Promise<void> {
    await (await this.find(way)).click();
  }

  async show(view: string): Promise<void> {
    await this.press([["tab", view]]);
  }

  async shows(way: Control[], text: string): Promise<void> {
    const textOf = `return (${follow})(...arguments)?.textContent ?? ""`;
    await this.until(`${JSON.stringify(way)} shows ${text}`, async () =>
      (await this.driver.executeScript<string>(textOf, way, IMPLICIT)).includes(text),
    );
  }

  async openExample(name: string): Promise<void> {
    await (await this.find(PARTS.examples)).findElement({ xpath: `.//option[. = "${name}"]` }).click();
  }

  async replaceSource(text: string): Promise<void> {
    await this.press(PARTS.source);
    await this.#chord("a");
    await this.driver.actions().sendKeys(Key.BACK_SPACE, text).perform();
  }

  /** Adds keys at the end of the source. */
  async type(...keys: string[]): Promise<void> {
    await this.press(PARTS.source);
    await this.#chord(Key.END);
    await this.driver
      .actions()
      .sendKeys(...keys)
      .perform();
  }

  /** By pasting, which needs no permission and is how a user would find out. */
  async clipboard(): Promise<string> {
    const field = await this.driver.executeScript<WebElement>(() => {
      const field = document.body.appendChild(document.createElement("textarea"));
      Object.assign(field.style, { position: "fixed", inset: "0", zIndex: "1000" });
      return field;
    });
    await field.click();
    await this.#chord("v");
    const text = await this.until("the clipboard is pasted", () =>
      this.driver.executeScript<string>("return arguments[0].value", field),
    );
    await this.driver.executeScript("arguments[0].remove()", field);
    return text;
  }

  /** The name and the bytes of the file that the page hands to the browser. The browser does not get it. */
  async interceptDownload(): Promise<[string, Buffer]> {
    await this.driver.executeScript(() => {
      const create = URL.createObjectURL;
      let content: Blob;
      URL.createObjectURL = (blob) => create((content = blob as Blob));
      HTMLAnchorElement.prototype.click = async function () {
        Object.assign(window, { offered: [this.download, [...new Uint8Array(await content.arrayBuffer())]] });
      };
    });
    await this.press(PARTS.download);
    const [name, bytes] = await this.until("a file is offered", () =>
      this.driver.executeScript<[string, number[]]>("return window.offered"),
    );
    return [name, Buffer.from(bytes)];
  }

  until<Result>(what: string, look: () => Result | Promise<Result>): Promise<NonNullable<Result>> {
    return this.driver.wait(look, PATIENCE_MS, `Waited until ${what}`, 250) as Promise<NonNullable<Result>>;
  }

  async #chord(key: string): Promise<void> {
    await this.driver.actions().keyDown(Key.CONTROL).sendKeys(key).keyUp(Key.CONTROL).perform();
  }
}

/** Runs in the page. */
function follow(way: Control[], implicit: Record<string, string>): Element | undefined {
  const within = (root: ParentNode): Element[] =>
    [...root.querySelectorAll("*")].flatMap((element) => [
      element,
      ...(element.shadowRoot ? within(element.shadowRoot) : []),
    ]);
  const nameOf = (element: Element): string =>
    element.ariaLabel ??
    document.getElementById(element.getAttribute("aria-labelledby") ?? "")?.textContent ??
    element.textContent;
  let found: Element | undefined = document.body;
  for (const [role, name] of way) {
    found = (found ? within(found) : []).find(
      (element) =>
        element.matches(`[role=${role}], ${implicit[role] ?? role}:not([role])`) &&
        (!name || nameOf(element).trim() === name) &&
        element.getClientRects().length > 0,
    );
  }
  return found;
}
