// How time and memory grow from 500 to 5,000 resources.
import { MIGRATIONS, SHAPES } from "./inputs.ts";
import { type Files, folderOf, medianTime, peakMegabytes, report, TWINFORM } from "./measure.ts";

const RUNS = 3;
const MOST_GROWTH = 13;
const MOST_MEGABYTES = 300;
const MOST_PLANNING_TIME = 2000;
const COMMANDS = {
  convert: ["convert", "input", "--to=typescript"],
  graph: ["graph", "input", "--format=svg", "--instances"],
  migrate: ["migrate", "--blue=input", "--green=input"],
};

console.log(`From 500 to 5,000: at most ${MOST_GROWTH} times the time and the memory, and ${MOST_MEGABYTES} MB`);
for (const [shape, make] of Object.entries(SHAPES)) {
  for (const [name, args] of Object.entries(COMMANDS)) {
    const [small, large] = [cost(make(500), args), cost(make(5000), args)];
    const [time, memory] = [large.time / small.time, large.memory / small.memory];
    report(
      `${shape}, ${name}: ${large.time.toFixed(0)} ms, ${time.toFixed(1)} times; ` +
        `${large.memory.toFixed(0)} MB, ${memory.toFixed(1)} times`,
      Math.max(time, memory) <= MOST_GROWTH && large.memory < MOST_MEGABYTES,
    );
  }
}

console.log(`A migration of 5,000 resources with a state: at most ${MOST_PLANNING_TIME} ms and ${MOST_MEGABYTES} MB`);
for (const [change, make] of Object.entries(MIGRATIONS)) {
  const { time, memory } = cost(make(5000), ["migrate", "--blue=input/blue", "--green=input/green"]);
  report(
    `${change}: ${time.toFixed(0)} ms; ${memory.toFixed(0)} MB`,
    time <= MOST_PLANNING_TIME && memory < MOST_MEGABYTES,
  );
}

function cost(files: Files, args: string[]): { time: number; memory: number } {
  const cwd = folderOf(Object.fromEntries(Object.entries(files).map(([path, text]) => [`input/${path}`, text])));
  const memory = peakMegabytes([TWINFORM, ...args], cwd);
  return { time: medianTime(RUNS, [TWINFORM, ...args], { cwd }), memory };
}
