// Reads the page's block, and makes the snippet's elements. Text is only ever added as text.

export function sourceOf(host: Element): string {
  // Where lines are numbered in a table, the numbers come first.
  const block = [...host.querySelectorAll("pre, code")].at(-1) ?? host;
  const copy = document.createElement("div");
  copy.append(...[...block.childNodes].map((node) => node.cloneNode(true)));
  for (const lineBreak of copy.querySelectorAll("br")) lineBreak.replaceWith("\n");
  return copy.textContent.replace(/^\s*\n/, "").trimEnd();
}

export function make<Name extends keyof HTMLElementTagNameMap>(
  name: Name,
  properties: Partial<HTMLElementTagNameMap[Name]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Name] {
  const element = Object.assign(document.createElement(name), properties);
  element.append(...children);
  return element;
}

export function button(text: string, onclick: () => void): HTMLElement {
  return make("button", { className: "quiet-button", type: "button", onclick }, text);
}

/** Without the file's own colours, the picture takes the snippet's theme. */
export function pictureOf(svg: string): Element {
  const picture = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
  picture.querySelector("style")?.remove();
  return picture;
}
