import { fails, record } from "./record";

const zones = ["c", "a", "b"];
record(
  zones.map((zone, index, all) => `${zone}${index}/${all.length}`),
  zones.filter((zone) => zone > "a"),
  zones.flatMap((zone) => [zone, [zone]]),
);
record(
  zones.find((it) => it < "c"),
  zones.findLast((it) => it < "c"),
  zones.findIndex((it) => it === "z"),
  zones.findLastIndex((it) => it !== "b"),
);
record(
  zones.some((it) => it === "a"),
  zones.every((it) => it === "a"),
  [].every(Boolean),
  zones.includes("a", 2),
  [NaN].includes(NaN),
  [NaN].indexOf(NaN),
);
record(
  [1, 2, 1].indexOf(1, 1),
  [1, 2, 1].lastIndexOf(1),
  [1, 2, 1].lastIndexOf(1, -2),
  zones.at(-1),
  zones[3],
  zones["1"],
  zones[-1],
  1 in zones,
  3 in zones,
);
record(
  zones.reduce((all, it) => all + it),
  zones.reduceRight((all, it, index) => all + it + index, ">"),
  zones.reduce((all, it) => ({ ...all, [it]: it.length }), {}),
);
record(
  zones.slice(1),
  zones.slice(-2, -1),
  zones.slice(2, 1),
  zones.concat("d", ["e", ["f"]]),
  [1, [2, [3, [4]]]].flat(),
  [1, [2, [3, [4]]]].flat(Infinity),
);
record(
  zones.join(),
  zones.join(""),
  [null, undefined, 1, [2, 3]].join("-"),
  zones.toString(),
  [...zones.keys()],
  [...zones.entries()],
  [...zones.values()],
);
record(zones.toSorted(), zones.toReversed(), zones.toSpliced(1, 1, "x", "y"), zones.with(-1, "z"), zones);
record(
  [10, 9, 1, undefined, null].sort(),
  [10, 9, 1].sort((a, b) => a - b),
  ["bb", "a", "cc", "d"].sort((a, b) => b.length - a.length),
  [2, 1, 2].sort((a, b) => (a > b ? 1 : -1)),
);

const queue = [1, 2, 3];
record(
  queue.push(4, 5),
  queue.pop(),
  queue.shift(),
  queue.unshift(0, 0),
  [...queue],
  queue.splice(1, 2, 9),
  [...queue],
  queue.splice(-1),
  queue.splice(),
  queue.reverse(),
  [].pop(),
);
queue[5] = 1;
record(queue.length);
queue.length = 2;
record(
  queue,
  [1, 2, 3, 4].fill(0, 1, -1),
  Array(3).fill("x"),
  new Array(1, 2),
  Array.of(3),
  [...Array(3).keys()],
  Array(3).join("-"),
);
record(
  Array.from({ length: 3 }, (_, index) => index * 2),
  Array.from("ab"),
  Array.from(new Set([1, 1, 2]), (it) => it + 1),
  Array.from({ length: 2, 0: "a" }),
);
record(
  Array.isArray(zones),
  Array.isArray("a"),
  zones instanceof Array,
  ["1", "2", "x"].map(Number),
  ["1", "2", "3"].map(parseInt),
  [0, "", null, "a"].filter(Boolean),
  [1].map(String),
);
record(
  [].concat.apply([], [[1], [2, 3]]),
  Array.prototype.slice.call(zones, 1),
  Math.max.apply(null, [1, 5]),
  zones.filter((it, at, all) => all.indexOf(it) === at),
);

const growing = [1];
for (const item of growing) if (item < 4) growing.push(item + 1);
growing.forEach((item) => growing.push(item));
record(growing);

const [first, , third = "none", ...others] = [1, 2, undefined, 4, 5];
let [left, right] = ["l", "r"];
[left, right] = [right, left];
record(first, third, others, left, right);
fails(() => [].reduce((all) => all));
fails(() => new Array(-1));
fails(() => zones.with(5, "x"));

const ports = new Map<string, number>([["http", 80]]).set("https", 443).set("http", 8080);
record(
  ports,
  ports.size,
  ports.get("ssh"),
  ports.has("http"),
  [...ports.keys()],
  Object.fromEntries(ports),
  ports.delete("http"),
  ports.delete("http"),
  new Map(Object.entries({ a: 1 })),
);
ports.forEach((port, name) => record(name, port));
const seen = new Set([3, "3", 3, NaN, NaN, 0, zones, zones]);
record(
  seen,
  seen.add(1).size,
  seen.has(zones),
  seen.has([]),
  [...new Set("hello")].join(""),
  Object.keys(seen),
  JSON.stringify(seen),
);
record(
  new Set([1, 2, 3]).intersection(new Set([3, 2])),
  new Set([1, 2]).union(new Set([0])),
  new Set([1, 2]).difference(new Set([1])),
);
const keys = ports.keys();
record(keys.next(), keys.next());

const pending = new Set([1]);
for (const item of pending) if (item < 4) pending.add(item + 1);
const shrinking = new Map([
  ["a", 1],
  ["b", 2],
  ["c", 3],
]);
for (const [key] of shrinking) record(key, shrinking.delete("b"));
record(pending);
