// Reads Twinform's graph, and the graphs that other tools print as DOT.
import { TWINFORM } from "./folders.ts";
import { run } from "./process.ts";

export interface Graph {
  nodes: { address: string; kind: string; count: number | null; value?: unknown; changes?: Change[] }[];
  edges: { from: string; to: string }[];
}

export interface Change {
  address: string;
  action: string | null;
  changed: string[];
  forces_replacement: string[];
  drift: string | null;
}

export async function graphOf(folder: string, ...args: string[]): Promise<Graph> {
  return JSON.parse(await run(TWINFORM, ["graph", ...args], folder)) as Graph;
}

export function edgesOfDot(dot: string): Graph["edges"] {
  const name = (quoted = ""): string => quoted.replace("[root] ", "");
  return [...dot.matchAll(/^\s*"(.*)" -> "(.*)"/gm)].map(([, from, to]) => ({ from: name(from), to: name(to) }));
}

/** Every pair of chosen nodes in which the first leads to the second. `chosen` gives a node's address, if it counts. */
export function reachability(edges: Graph["edges"], chosen: (node: string) => string | undefined): string[] {
  const outgoing = Map.groupBy(edges, (edge) => edge.from);
  const pairs = [...outgoing.keys()].filter(chosen).flatMap((start) => {
    const reached = new Set([start]);
    for (const node of reached) for (const { to } of outgoing.get(node) ?? []) reached.add(to);
    const others = [...reached].flatMap((node) => chosen(node) ?? []).filter((other) => other !== chosen(start));
    return others.map((other) => `${chosen(start)} -> ${other}`);
  });
  return [...new Set(pairs)].sort();
}
