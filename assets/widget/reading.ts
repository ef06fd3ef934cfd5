// Reads the author's text out of a generator's markup.

export interface File {
  name: string;
  title: string | undefined;
  text: string;
}

/** Line numbers, controls, annotations, and lines that are shown as removed. */
const NOT_CODE = `.linenos, .lineno, .ln, .lnt, .gutter, .line-number, [style*="user-select:none"],
  [style*="user-select: none"], [aria-hidden=true], button, summary, script, style, .md-annotation,
  del, .ec-line.del, .diff.remove`;
const TITLES = `[class*=codeBlockTitle], .filename, .caption-text, figcaption:not(:has(.caption-text)),
  .vp-code-group > .tabs > label`;

/** Each block is a file of one module. It is named by its title, if that is the name of such a file. */
export function filesIn(snippet: Element): File[] {
  const blocks = blocksIn(snippet);
  if (blocks.length === 0) blocks.push(snippet);
  const titles = titlesOf(blocks, snippet);
  const taken = new Set<string>();
  return blocks.map((block, at) => {
    const title = titles[at];
    const wanted = /[\w-][\w.-]*\.(tf|tofu|tfvars|tftpl|tpl)$/.exec(title ?? "")?.[0] ?? "main.tf";
    // Alone, an override file or a variable file would be no module.
    let name = blocks.length === 1 ? "main.tf" : wanted;
    for (let number = 2; taken.has(name); number++) name = `${number}-${wanted}`;
    taken.add(name);
    return { name, title, text: textOf(block) };
  });
}

/** The code blocks, without those that hold only line numbers. */
export function blocksIn(box: Element): Element[] {
  return [...box.querySelectorAll("pre:not(pre *)")].filter((block) => /[^\d\s]/.test(block.textContent));
}

export function titleIn(box: Element): string | undefined {
  return box.querySelector(TITLES)?.textContent.trim() || undefined;
}

export function textOf(block: Element): string {
  const code = block.querySelector("code") ?? block;
  // Some generators write no line breaks, and make each line an element that is displayed as a block.
  const hasBreaks = code.textContent.trim().includes("\n") || code.querySelector("br") !== null;
  const lines = hasBreaks ? "div" : "div, .line, [data-line]";
  const pieces: string[] = [];
  const read = (node: Node): void => {
    if (node instanceof Text && node.data) pieces.push(node.data);
    if (!(node instanceof Element) || node.matches(NOT_CODE)) return;
    if (node.localName === "br") pieces.push("\n");
    const before = pieces.length;
    node.childNodes.forEach(read);
    const hasEnded = pieces.length > before && pieces.at(-1)?.endsWith("\n");
    if (node.matches(lines) && !hasEnded) pieces.push("\n");
  };
  code.childNodes.forEach(read);
  return pieces
    .join("")
    .replace(/^\s*\n/, "")
    .trimEnd();
}

function titlesOf(blocks: Element[], snippet: Element): (string | undefined)[] {
  const titles = [...snippet.querySelectorAll(TITLES)].filter((title) => title.textContent.trim());
  const precedes = (one: Element, other: Element): boolean =>
    Boolean(one.compareDocumentPosition(other) & Node.DOCUMENT_POSITION_FOLLOWING);
  return blocks.map((block, at) => {
    const previous = blocks[at - 1] ?? snippet;
    // A code group has all its titles before its first block.
    const title =
      titles.length === blocks.length ? titles[at] : titles.find((it) => precedes(previous, it) && precedes(it, block));
    return (title?.textContent ?? block.getAttribute("title"))?.trim() || undefined;
  });
}
