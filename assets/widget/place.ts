// Keeps what the reader is looking at where it is, while snippets change their size. A browser's own scroll anchoring
// holds the top of the viewport and not the tab under the pointer, and some browsers and pages have none.

const REST_MS = 150;
/** A page whose images are slow is not waited for longer than this. */
const LOADING_MS = 5000;

let used: Element | undefined;
let held: { anchor: Element; top: number } | undefined;
let scrolledAt = -Infinity;
let isChanging = false;
/** The page can be scrolled to show this many pixels, even if it has become shorter. */
let extent = 0;
const extension = new CSSStyleSheet();

addEventListener("scroll", noteScroll, { capture: true, passive: true });

/** While this element is in view, it is the reader's place. */
export function holdPlaceAt(element: Element): void {
  used = element;
}

/** A new node would upset a framework that has yet to hydrate, and a new size would make a smooth scroll miss its end. */
export async function pageAtRest(): Promise<void> {
  const isBusy = (): boolean =>
    performance.now() - scrolledAt < REST_MS ||
    (document.readyState !== "complete" && performance.now() < LOADING_MS) ||
    // Docusaurus sets this attribute.
    document.documentElement.dataset["hasHydrated"] === "false";
  do await new Promise((resolve) => setTimeout(resolve, REST_MS / 3));
  while (isBusy());
}

/** `change` may alter the size of `parts`, which lie one after the other. */
export function keepPlace<Result>(parts: Element[], change: () => Result): Result {
  const anchor = isChanging ? undefined : anchorFor(parts);
  if (!anchor) return change();
  const [top, scrollers] = [anchor.getBoundingClientRect().top, scrollersOf(anchor)];
  // A page scrolls by whole pixels, and the rounding errors must not add up.
  if (held?.anchor !== anchor || Math.abs(held.top - top) > 1) held = { anchor, top };
  isChanging = true;
  try {
    return change();
  } finally {
    isChanging = false;
    if (hasBox(anchor)) bringBack(anchor, held.top, scrollers);
  }
}

function bringBack(anchor: Element, top: number, scrollers: Element[]): void {
  const distance = (): number => anchor.getBoundingClientRect().top - top;
  for (const scroller of scrollers) {
    const [moved, start] = [distance(), scroller.scrollTop];
    if (Math.abs(moved) <= 0.5) return;
    const bottom = start + moved + innerHeight;
    if (scrollers.length === 1 && moved > 0 && bottom > scroller.scrollHeight) extendPage(bottom);
    scroller.scrollTo({ top: start + moved, behavior: "instant" });
    // Scrolling does not move what is fixed, such as a dialog.
    if (distance() === moved) scroller.scrollTo({ top: start, behavior: "instant" });
  }
}

function extendPage(bottom: number): void {
  extent = Math.ceil(bottom);
  const strut = `content: ""; position: absolute; top: ${extent - 1}px; width: 1px; height: 1px`;
  extension.replaceSync(extent > 0 ? `@media screen { :root::after { ${strut} } }` : "");
  if (!document.adoptedStyleSheets.includes(extension)) document.adoptedStyleSheets.push(extension);
}

/** The room below the page's end goes as the reader scrolls up. */
function noteScroll(): void {
  scrolledAt = performance.now();
  if (extent > 0 && scrollY + innerHeight < extent - 1) extendPage(scrollY > 0 ? scrollY + innerHeight : 0);
}

/** No anchor is needed if the parts begin in the viewport or below it, because nothing above them moves. */
function anchorFor(parts: Element[]): Element | undefined {
  const place = used?.getBoundingClientRect();
  if (place && place.bottom > 0 && place.top < innerHeight) return used;
  const shown = parts.filter(hasBox);
  if (!shown[0] || !beginsAboveView(shown[0])) return undefined;
  for (let passed = shown.at(-1) ?? null; passed; passed = passed.parentElement) {
    for (let next = passed.nextElementSibling; next; next = next.nextElementSibling) {
      if (hasBox(next) && ["static", "relative"].includes(getComputedStyle(next).position)) return next;
    }
  }
  return undefined;
}

function beginsAboveView(element: Element): boolean {
  const edges = scrollersOf(element).map((scroller) => scroller.getBoundingClientRect().top);
  return element.getBoundingClientRect().top < Math.max(0, ...edges.slice(0, -1)) - 1;
}

/** The innermost first, and the page last. */
function scrollersOf(element: Element): Element[] {
  const scrollers = [];
  for (let box = element.parentElement; box && box !== document.documentElement; box = box.parentElement) {
    if (box.scrollHeight > box.clientHeight && /auto|scroll/.test(getComputedStyle(box).overflowY)) scrollers.push(box);
  }
  return [...scrollers, document.scrollingElement ?? document.documentElement];
}

function hasBox(element: Element): boolean {
  return element.getClientRects().length > 0;
}
