import axe from "axe-core";
import type { Page } from "playwright-core";

/** What axe finds in the part of the page that a selector matches. */
export async function violations(page: Page, selector = "html"): Promise<string[]> {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate<axe.AxeResults>(`axe.run(${JSON.stringify(selector)})`);
  return violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
}
