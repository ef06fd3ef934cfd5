// Makes the snippet's elements. Text is only ever added as text.

const SVG = "http://www.w3.org/2000/svg";
const ICONS = {
  copy: "M6 6h8v8H6zM10 3.5V2H2v8h1.5",
  done: "m2.5 8.5 4 4 7-9",
  open: "M9.5 2H14v4.5M14 2 7.5 8.5M12 10v4H2V4h4",
};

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

/** A narrow snippet shows the icon, and a wide one the text. */
export function label(control: HTMLElement, icon: keyof typeof ICONS, text: string): void {
  const [picture, path] = [document.createElementNS(SVG, "svg"), document.createElementNS(SVG, "path")];
  picture.setAttribute("class", "icon");
  picture.setAttribute("viewBox", "0 0 16 16");
  path.setAttribute("d", ICONS[icon]);
  picture.append(path);
  control.ariaLabel = text;
  control.replaceChildren(picture, make("span", { className: "label" }, text));
}

/** Without the file's own colours, the picture takes the snippet's theme. */
export function drawingOf(svg: string): HTMLElement {
  const picture = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
  picture.querySelector("style")?.remove();
  return picture.querySelector("[data-item]")
    ? make("div", { className: "drawing", tabIndex: 0, role: "img", ariaLabel: "The graph" }, picture)
    : make(
        "p",
        { className: "nothing" },
        "There is nothing to draw, because this code has no resource, data source or module.",
      );
}
