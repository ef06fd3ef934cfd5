import re

from record import record

record(
    re.sub(r"(?<!^)(?=[A-Z])", "_", "MyBucketName").lower(),
    re.sub(r"[^a-z0-9]+", "-", "My App! (é)".lower()).strip("-"),
    re.sub(r"(\w+)@(?P<host>\w+)", r"\g<host>.\1\n\.", "me@home"),
)
record(
    re.sub(r"\d+", lambda match: str(int(match.group()) * 2), "a1 b22"),
    re.sub("a", "b", "aaa", count=2),
    re.subn("A", "", "aA", flags=re.I),
    re.sub("x*", "-", "axb"),
    re.sub("|b", "-", "ab"),
    re.sub(r"(a)|b", r"[\1]", "ab"),
)
match = re.match(r"^(?P<name>[a-zé]+)-(\d+)(?:\.(\w+))?$", "café-12\n")
record(
    match[0],
    match.group("name", 2),
    match.groups(),
    match.groups(""),
    match.groupdict(),
    match.span(2),
    match.start(),
    match.end("name"),
    match.span(3),
    match.expand(r"\2\g<1>"),
    bool(match),
)
record(
    re.match("b", "ab"),
    re.search("b", "ab").start(),
    re.fullmatch("a|ab", "ab")[0],
    re.fullmatch("a", "a\n"),
    re.search(r"a\Z", "a\n"),
    re.search(r"\Aa", "a")[0],
)
record(
    re.findall(r"\d+", "1 22"),
    re.findall(r"(\w)=(\w)?", "a=1 b="),
    re.findall(r"(a)b", "abab"),
    re.findall(r"^\w", "a\nb", re.M),
    re.findall(r"\w+", "é_1 中"),
    re.findall(r"\w+", "éa", re.ASCII),
    re.findall(r"\b", "a b"),
)
record(
    re.split(r"[,;]\s*", "a, b;c"),
    re.split(r"(-)", "a-b-c", maxsplit=1),
    re.split(r"\b", "a b"),
    re.split("x*", "axb"),
    [found.span() for found in re.finditer("é", "éaé")],
)
version = re.compile(
    r"""
    v? (\d+) \. (\d+)   # major and minor
    (?: [ -] (rc\d) )?
""",
    re.VERBOSE | re.IGNORECASE,
)
record(
    version.search("V1.20 RC1").groups(),
    version.sub("x", "1.2 3.4"),
    re.match("(?is)a.b", "A\nB")[0],
    re.match(r"[]a]+", "]a")[0],
    re.match("a{,2}", "aaa")[0],
    re.match(r"(?P<q>.)(?P=q)", "aa")[0],
)
record(
    re.match(r"(?:(a)|(b))+", "ab").groups(),
    re.match(r"(a*)*", "b").groups(),
    re.match(r"(a*)+", "aab").groups(),
    re.match("<.+?>", "<a><b>")[0],
    re.match(".", "🚀")[0],
    re.escape("a.b-c_d é/"),
)
