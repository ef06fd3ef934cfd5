from record import fails, record

name, count, ratio = "web", 42, 1234.5678
record(
    f"{name}-{count:03d}",
    f"{name!r:>8}|{name:<6}|{name:*^8}|{name:.2}",
    f"{count=}",
    f"{name = }",
    f"{{{name}}}",
    f"{count:{'0'}{2 + 3}}",
    f"{None!s:>5}",
    f"{[1, 'a']}",
    f"{True} {True:d} {True:>2}",
    f"{name:05}",
)
for spec in [
    "",
    "5",
    "<5",
    "^6",
    "+",
    " ",
    "05",
    "=+6",
    "x",
    "#X",
    "#010b",
    "o",
    ",",
    "_b",
    ".1f",
    "e",
    "%",
    "x<5d",
    "<05",
]:
    record([spec, *(format(number, spec) for number in (0, 42, -1234567))])
for spec in [
    "",
    ".2f",
    ".0f",
    "10.3f",
    "08.2f",
    "+.1f",
    ",.2f",
    ",",
    ".2e",
    "E",
    "g",
    ".3g",
    ".3",
    ".1",
    ".1%",
    ">12",
    "G",
]:
    record(
        [spec, *(format(number, spec) for number in (0.0, 0.5, 2.5, -ratio, 100.0, 1e-5, 1e16, 0.000123456, 999.9999))]
    )

record(
    "{}-{}".format("a", 1),
    "{1}{0}{1}".format("a", "b"),
    "{name}:{port:>6}".format(name="db", port=5432),
    "{{}}{!r}".format("a"),
    "{0[k]}{0[1]}{1[0]}".format({"k": "v", 1: "w"}, [7]),
)
record(
    "{:{}.{}f}".format(ratio, 10, 1),
    "{e.args[0]}".format(e=ValueError("x")),
    "{a}".format_map({"a": 1}),
    "{a}{b}".format(**{"a": 1, "b": 2, "c": 3}),
    "é{}é".format("é"),
)
record(
    "%s-%d" % (name, count),
    "%s" % name,
    "%s" % [1],
    "%s" % (None,),
    "%5s|%-5s|%.2s" % (name, name, name),
    "%03d|%+d|% d|%-4d|%i" % (7, 7, 7, 7, 7.9),
    "%r" % "a",
    "100%%" % (),
)
record(
    "%.2f|%8.1f|%e|%g|%f" % ((ratio,) * 5),
    "%x|%#X|%o|%02x" % (255, 255, 8, 10),
    "%(a)s-%(b)02d" % {"a": "x", "b": 3},
    "%s" % {"a": 1},
    "%d" % True,
)
for work in [
    lambda: "{}{}".format(1),
    lambda: "{a}".format(b=1),
    lambda: "{".format(),
    lambda: "}".format(),
    lambda: "%s %s" % (1,),
    lambda: "%s" % (1, 2),
    lambda: f"{name:d}",
    lambda: f"{ratio:d}",
]:
    fails(work)
