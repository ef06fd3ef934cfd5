import { fails, record } from "./record";

const name = "Web-Server_01";
record(
  name.length,
  name[0],
  name[99],
  name.at(-1),
  name.at(99),
  name.charAt(4),
  name.charAt(-1),
  name.charCodeAt(1),
  name.charCodeAt(50),
);
record(
  name.slice(4),
  name.slice(-2),
  name.slice(4, -3),
  name.slice(5, 2),
  name.substring(5, 2),
  name.substring(-4, 3),
  name.substr(-5, 2),
  name.substr(2),
);
record(
  name.toLowerCase(),
  name.toUpperCase(),
  "straße".toUpperCase(),
  "ΟΔΟΣ".toLowerCase(),
  name[0].toUpperCase() + name.slice(1).toLowerCase(),
);
record(
  name.includes("Server"),
  name.includes("Web", 1),
  name.startsWith("Server", 4),
  name.endsWith("01"),
  name.endsWith("Web", 3),
);
record(
  name.indexOf("e"),
  name.indexOf("e", 2),
  name.indexOf("z"),
  name.indexOf("", 99),
  name.lastIndexOf("e"),
  name.lastIndexOf("e", 6),
  name.lastIndexOf(""),
);
record("  a b\t\n".trim(), " a ".trimStart(), " a ".trimEnd(), "\ufeff\u00a0a\u0085".trim());
record(
  "7".padStart(3, "0"),
  "abc".padEnd(8, "12"),
  "abc".padStart(2),
  "a".padStart(3),
  "a".padEnd(4, ""),
  "ab".repeat(3),
  "a".repeat(0),
);
record(
  "a,b,,c".split(","),
  "a,b,c".split(",", 2),
  "abc".split(""),
  "".split(","),
  "".split(""),
  "a b".split(),
  "a::b".split("::"),
);
record(
  "a.b.c".replace(".", "-"),
  "a.b.c".replaceAll(".", "-"),
  "ab".replaceAll("", "_"),
  "a-b".replace("-", "$&$$$`$'$1"),
  "a-b".replace("-", (it, at) => `${it}${at}`),
);
record(
  "a".concat("b", 1),
  "a" + 1 + 2,
  1 + 2 + "a",
  "a" + null + undefined + true,
  `${[1, [2, 3], null]}`,
  `${{}}`,
  "" + 1e21,
  `${0.1 + 0.2}`,
);
record(
  String(12),
  String(null),
  String(),
  String([]),
  String.fromCharCode(97 + 2, 65),
  String.fromCodePoint(0x1f680),
  String.raw`a\n${1}`,
);

const wide = "é🚀b";
record(
  wide.length,
  [...wide],
  wide.slice(1, 3),
  wide.indexOf("b"),
  wide.codePointAt(1),
  wide.charCodeAt(2),
  wide.padEnd(6, "."),
  wide.at(-1),
);
record(
  "a" < "B",
  "10" < "9",
  "10" < 9,
  "🚀" < "\uffff",
  ["b", "A", "a", "B", "_x", "-y", "10", "9", "a-b", "ab", "a_b", "Ab"].sort((a, b) => a.localeCompare(b)),
);
record("a".localeCompare("a"), "a".localeCompare("B"), "b".localeCompare("A", "en"), "plain".normalize("NFD"));

const tag = (texts: TemplateStringsArray, ...values: unknown[]): string =>
  texts.reduce((all, text, index) => `${all}<${values[index - 1]}>${text}`);
record(
  tag`a${1}b${"two"}c`,
  `line
  next ${`inner ${name.length > 3 ? "long" : "short"}`}`,
);
record(
  encodeURIComponent("a b/é?&=!'~"),
  encodeURI("https://x.y/a b?c=é#d"),
  decodeURIComponent("a%20b%C3%A9+"),
  btoa("user:päss"),
  atob("dXNlcjpw5HNz"),
);
fails(() => "a".repeat(-1));
