"""`re`, for strings."""

from twinform import find_matches, group_names, has_backslash, index_at, is_outside, unsupported

NOFLAG = 0
I = IGNORECASE = 2
M = MULTILINE = 8
S = DOTALL = 16
U = UNICODE = 32
X = VERBOSE = 64
A = ASCII = 256

_LETTERS = {I: "i", M: "m", S: "s", X: "x", A: "a"}
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t", "\\": "\\"}


class error(Exception):
    """A pattern that is not valid stops the evaluation, so nothing raises it."""


class Pattern:
    def __init__(self, pattern, flags):
        self.pattern = pattern
        self._flags = "".join(letter for flag, letter in _LETTERS.items() if flags & flag) if flags else ""

    groupindex = property(lambda self: group_names(self.pattern, self._flags))

    def search(self, string):
        return self._first(string, 1)

    def match(self, string):
        return self._first(string, "match")

    def fullmatch(self, string):
        return self._first(string, "fullmatch")

    def finditer(self, string):
        return (Match(self, string, groups, offsets) for _, groups, offsets in self._find(string, 0)[0])

    def findall(self, string):
        rows = [[group or "" for group in groups[1:] or groups] for _, groups, _ in self._find(string, 0)[0]]
        return [row[0] if len(row) == 1 else tuple(row) for row in rows]

    def split(self, string, maxsplit=0):
        matches, rest = self._find(string, maxsplit)
        return [part for before, groups, _ in matches for part in (before, *groups[1:])] + [rest]

    def sub(self, repl, string, count=0):
        return self.subn(repl, string, count)[0]

    def subn(self, repl, string, count=0):
        matches, rest = self._find(string, count)
        fill = repl if callable(repl) else _template(repl)
        parts = [before + _filled(fill(Match(self, string, groups, offsets))) for before, groups, offsets in matches]
        return "".join(parts) + rest, len(matches)

    def _find(self, string, how):
        return find_matches(self.pattern, self._flags, string, how)

    def _first(self, string, how):
        for _, groups, offsets in self._find(string, how)[0]:
            return Match(self, string, groups, offsets)


class Match:
    def __init__(self, pattern, string, groups, offsets):
        self.re, self.string, self._groups, self._offsets = pattern, string, groups, offsets

    def __getitem__(self, group):
        return self._groups[self._number(group)]

    def group(self, first=0, *others):
        return tuple(self[group] for group in (first, *others)) if others else self[first]

    def groups(self, default=None):
        return tuple(default if text is None else text for text in self._groups[1:])

    def groupdict(self, default=None):
        return {name: self.groups(default)[number - 1] for name, number in self.re.groupindex.items()}

    def span(self, group=0):
        offsets = self._offsets[self._number(group)]
        return tuple(index_at(self.string, offset) for offset in offsets) if offsets else (-1, -1)

    def start(self, group=0):
        return self.span(group)[0]

    def end(self, group=0):
        return self.span(group)[1]

    def expand(self, template):
        return _template(template)(self)

    def _number(self, group):
        return self.re.groupindex[group] if isinstance(group, str) else group


def compile(pattern, flags=0):
    return pattern if isinstance(pattern, Pattern) else Pattern(pattern, flags)


def _searching(method):
    return lambda pattern, string, flags=0: method(compile(pattern, flags), string)


search, match, fullmatch = map(_searching, (Pattern.search, Pattern.match, Pattern.fullmatch))
finditer, findall = map(_searching, (Pattern.finditer, Pattern.findall))


def split(pattern, string, maxsplit=0, flags=0):
    return compile(pattern, flags).split(string, maxsplit)


def sub(pattern, repl, string, count=0, flags=0):
    return compile(pattern, flags).sub(repl, string, count)


def subn(pattern, repl, string, count=0, flags=0):
    return compile(pattern, flags).subn(repl, string, count)


def escape(pattern):
    return "".join("\\" + letter if letter in "()[]{}?*+-|^$\\.&~# \t\n\r\v\f" else letter for letter in pattern)


def _filled(replacement):
    return replacement if is_outside(replacement) else replacement or ""


def _template(text):
    """The function that fills a replacement in for a match."""
    if not has_backslash(text):
        return lambda _: text
    codes, rest = find_matches(r"(?s)\\(?:g<(\w+)>|([1-9]\d?)(?!\d)|(.))", "", text, 0)

    def piece(match, code, name, number, letter):
        if not letter:
            return match[int(name or number) if (name or number).isdigit() else name] or ""
        return _ESCAPES.get(letter) or (unsupported(f"{code} in a replacement") if letter.isalnum() else code)

    return lambda match: "".join(before + piece(match, *groups) for before, groups, _ in codes) + rest
