import { record } from "./record";

const kebab = (text: string): string => text.replace(/([a-z0-9])([A-Z])/g, "$1-$2").toLowerCase();
record(
  kebab("myBucketName2Go"),
  "My App! (prod)".replace(/[^a-z0-9]+/gi, "-").replace(/^-+|-+$/g, ""),
  "a_b-c".replace(/[-_](\w)/g, (_, letter) => letter.toUpperCase()),
);
record(
  "1234567".replace(/\B(?=(\d{3})+(?!\d))/g, ","),
  "aXbXc".split(/(?=X)/),
  "price: $10, €20".match(/(?<=\$)\d+/)?.[0],
  "ab cb".replace(/(?<!a)b/g, "_"),
);
record(
  /^\d{1,3}(\.\d{1,3}){3}\/\d+$/.test("10.0.0.0/16"),
  /^a$/.test("a\n"),
  /^b$/m.test("a\nb\r"),
  /a.b/.test("a\nb"),
  /a.b/s.test("a\nb"),
  /É/i.test("é"),
);

const arn = "arn:aws:s3:::bucket/key".match(/^arn:(?<partition>\w+):(\w+):([^:]+)?:.*:(?<rest>.*)$/);
record(
  arn,
  arn?.index,
  arn?.groups,
  arn?.input,
  "x".match(/y/),
  "a1b22".match(/\d+/g),
  "ab".match(/\d/g),
  "é-x".search(/x/),
  "a".search(/b/),
);
record(
  [..."k=v, l=w".matchAll(/(\w)=(\w)/g)].map((found) => [found[1], found[2], found.index]),
  "2024-01".replace(/(?<y>\d+)-(?<m>\d+)/, "$<m>/$<y>/$<z>"),
);
record(
  "a, b ,c".split(/\s*,\s*/),
  "a1b2".split(/(\d)/),
  "abc".split(/(?:)/),
  "".split(/x/),
  "".split(/(?:)/),
  "a\r\nb\n".split(/\r?\n/),
  "ab".split(/a*?/),
  "ab".split(/a*/),
);
record(
  "abc".replace(/x*/g, "-"),
  "aaa".replace(/a*?/g, "-"),
  "baa".replace(/a*/g, "-"),
  "ab".replace(/(a)(x)?/, "[$2|$1|$3|$01|$10]"),
  "a.b".replaceAll(/\./g, "$$"),
);
record(
  /(a|ab)(c|bcd)(d*)/.exec("abcd"),
  /(?:(a)|(b))+/.exec("ab"),
  /(a*)*/.exec("b"),
  /(a*)+/.exec("b"),
  /(\w)\1/.exec("abba"),
  /(?<q>['"]).*?\k<q>/.exec(`"a'b" 'c'`)?.[0],
);
record(
  /a{2}/.test("aa"),
  /^a{2,}$/.test("a"),
  /a{,2}/.test("a{,2}"),
  /[\w-.]+/.exec("a-.b!"),
  /[^]/.test("\n"),
  /[]/.test("a"),
  /\x41\u0042\//.test("AB/"),
  /{{(.+?)}}/.exec("{{a}} {{b}}"),
);
record(
  "go 🚀 now".replace(/o (.*) n/, "[$1]"),
  "🚀a".replace(/./gu, "x"),
  "a\u00a0b".split(/\s/),
  "é".replace(/\w/, "x"),
);

const counter = /\d+/g;
for (let found; (found = counter.exec("1 22 333"));) record(found[0], found.index, counter.lastIndex);
const sticky = /a/g;
record(counter.lastIndex, sticky.test("a"), sticky.test("a"), sticky.test("a"));

const escaped = "a.b*c".replace(/[.*+?^${}()|[\]\\]/g, "\\$&");
const built = new RegExp(`^${escaped}$`, "ig");
record(
  escaped,
  built.source,
  built.flags,
  built.global,
  `${built}`,
  built.test("A.B*C"),
  built instanceof RegExp,
  new RegExp(built, "").flags,
);
record(
  "Hello ${who}, ${what}".replace(/\$\{(\w+)\}/g, (whole, key: string) => ({ who: "you" })[key] ?? whole),
  "x".repeat(5000).replace(/^(x+)$/, "$1").length,
);
