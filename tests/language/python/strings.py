import shlex
import string
import textwrap
from urllib.parse import quote, quote_plus, unquote, urlencode, urlparse

from record import fails, record

name = "Web-Server_01"
record(
    len(name),
    name[0],
    name[-1],
    name[4:],
    name[:-3],
    name[::-1],
    name[1:9:3],
    name[8:2:-2],
    name[50:],
    "é🚀b"[1],
    len("é🚀b"),
)
record(
    name.lower(),
    name.upper(),
    name.swapcase(),
    name.capitalize(),
    "my app's 2nd-try é".title(),
    "É".casefold(),
    "straße".upper(),
)
record(
    name.startswith(("x", "Web")),
    name.startswith("Server", 4),
    name.endswith("Web", 0, 3),
    name.startswith("", 99),
    "Server" in name,
    "x" not in name,
)
record(
    name.find("e"),
    name.find("e", 2),
    name.find("z"),
    name.rfind("e"),
    name.rindex("e", 0, 6),
    name.count("e"),
    name.count(""),
    "é🚀b".index("b"),
    name.find("", 99),
)
record(
    " a b\t\n".strip(),
    "--a-".lstrip("-"),
    "a.tf".rstrip("ft."),
    "\x1fa\u00a0".strip(),
    name.removeprefix("Web-"),
    name.removesuffix("x"),
)
record(
    "a,b,,c".split(","),
    "a,b,c".split(",", 1),
    "a,b,c".rsplit(",", maxsplit=1),
    " a  b ".split(),
    " a  b c ".split(None, 1),
    " a  b c ".rsplit(None, 1),
    "".split(),
    "".split(","),
    " a ".split(None, 0),
    "a ".split(None, 1),
)
record(
    "a\r\nb\n\nc\x0cd".splitlines(),
    "a\nb\n".splitlines(True),
    "".splitlines(),
    "a=b=c".partition("="),
    "a=b=c".rpartition("="),
    "a".partition("="),
    "a".rpartition("="),
)
record(
    "a.b.c".replace(".", "-"),
    "a.b.c".replace(".", "", 1),
    "ab".replace("", "_"),
    "ab".replace("", "_", 2),
    "-".join(["a", "b"]),
    "".join(reversed("ab")),
    ", ".join({"k": 1}),
)
record(
    "7".zfill(3),
    "-7".zfill(4),
    "a".ljust(3, "."),
    "a".rjust(3),
    "a".center(4, "*"),
    "ab".center(5, "*"),
    "ab" * 2,
    2 * "-",
    "a" * -1,
    "ab",
)
for text in ["", "abc", "ABC1", "12", "a b", "Éa", "_x1", "1x", " \t", "Ab Cd"]:
    record(
        [
            text.isalpha(),
            text.isalnum(),
            text.isdigit(),
            text.islower(),
            text.isupper(),
            text.isspace(),
            text.istitle(),
            text.isidentifier(),
            text.isascii(),
        ]
    )
record(
    "a_b.c".translate(str.maketrans("_.", "--", "c")),
    "ab".translate(str.maketrans({"a": "xy", "b": None})),
    list(map(str.upper, "ab")),
    sorted(["b", "A"], key=str.lower),
)
record(
    ord("é"),
    chr(97),
    "it's",
    'say "hi"',
    "both ' \"",
    "\\\n\t\x00\x7f\xa0\u200bé🚀",
    r"\d",
    str(None),
    str(1.0),
    str([1, "a", (2,), {}]),
    str(),
    "a" < "B",
    "🚀" < "\uffff",
)
record(
    "é".encode(),
    b"it's\n".decode("ascii"),
    b"a'\"",
    b"a b".split(),
    b"-".join([b"a", b"b"]),
    b" a".strip().upper(),
    b"ab"[0],
    b"abc"[1:],
    b"b" in b"abc",
    b"\xff".hex(),
    bytes.fromhex("6869"),
    bytes("a", "utf-8"),
    str(b"a", "utf-8"),
    str(b"a"),
)
for work in [
    lambda: name[50],
    lambda: name.index("z"),
    lambda: "a" + 1,
    lambda: "-".join([1]),
    lambda: "a".split(""),
    lambda: b"\xff".decode(),
]:
    fails(work)

record(
    textwrap.dedent("""\
    #!/bin/sh
      indented
   
    last
"""),
    textwrap.dedent("\ta\n  b"),
    textwrap.indent("a\n\n b\n", "> "),
    textwrap.fill("one two three four five", 9),
    textwrap.shorten("one  two three four", 15),
    textwrap.wrap(""),
)
template = string.Template("$name-${size}x costs $$5")
record(
    template.substitute({"name": "a"}, size=2),
    template.safe_substitute(name="b"),
    string.Template("$ 1").safe_substitute(),
    string.ascii_lowercase[:3],
    string.capwords("a  bc"),
    string.punctuation,
)
fails(lambda: template.substitute(name="a"))
record(
    shlex.quote("a b'c"),
    shlex.quote(""),
    shlex.join(["ls", "-l", "é"]),
    quote("a b/é~"),
    quote("a/b", safe=""),
    quote_plus("a b/c"),
    unquote("a%20%C3%A9"),
    urlencode({"a": 1, "b c": "&"}),
)
address = urlparse("https://API.example.com:8443/v1?x=1#top")
record(tuple(address), address.hostname, address.port, address.netloc)
