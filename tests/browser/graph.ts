// The graph's view as a user sees it.

import { readFile } from "node:fs/promises";

import type { Locator } from "playwright-core";

import type { Playground } from "./playground.ts";

export class GraphView {
  readonly canvas: Locator;
  readonly answer: Locator;
  readonly #playground: Playground;

  constructor(playground: Playground) {
    this.#playground = playground;
    this.canvas = playground.page.getByRole("application");
    this.answer = playground.page.getByRole("tabpanel", { name: "Answer" });
  }

  static async ofExample(playground: Playground): Promise<GraphView> {
    await playground.load();
    await playground.choose("Examples", "Dev and prod (graph)");
    const graph = new GraphView(playground);
    await graph.node("module.network.aws_vpc.main").waitFor();
    return graph;
  }

  static async ofText(playground: Playground, text: string): Promise<GraphView> {
    await playground.loadEmpty();
    await playground.paste(text);
    await playground.show("Graph");
    await playground.settle();
    return new GraphView(playground);
  }

  node(address: string): Locator {
    const title = this.#playground.page.locator("title").getByText(address, { exact: true });
    return this.canvas.locator("[data-item]", { has: title });
  }

  /** Of the nodes that match a selector, sorted. */
  async addresses(selector = ".node"): Promise<string[]> {
    await this.#playground.settle();
    const titles = await this.canvas.locator(`${selector} > title`).allTextContents();
    return titles.map((title) => title.replace(/\n.*/s, "")).sort();
  }

  async tick(name: string): Promise<void> {
    await this.#playground.page.getByRole("checkbox", { name }).click();
  }

  async export(format: string): Promise<Buffer> {
    await this.#playground.settle();
    const arriving = this.#playground.page.waitForEvent("download");
    await this.#playground.choose("Export", format);
    return readFile(await (await arriving).path());
  }
}
