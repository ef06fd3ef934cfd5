"""`textwrap`. An outside value in a text is taken to be one word."""

from twinform import lines_of, unsupported


def dedent(text):
    lines = lines_of(text)
    indents = [indent for indent, rest in lines if rest]
    margin = min(indents, key=len, default="")
    while not all(indent.startswith(margin) for indent in indents):
        margin = margin[:-1]
    return "\n".join(indent[len(margin) :] + rest if rest else "" for indent, rest in lines)


def indent(text, prefix, predicate=str.strip):
    return "".join(prefix + line if predicate(line) else line for line in text.splitlines(True))


def wrap(text, width=70):
    words, lines = text.split(), []
    if " ".join(words) != text or any(len(word) > width or "-" in word and len(text) > width for word in words):
        unsupported("wrapping a text with hyphens, long words or other space")
    for word in words:
        if lines and len(lines[-1]) + 1 + len(word) <= width:
            lines[-1] += " " + word
        else:
            lines.append(word)
    return lines


def fill(text, width=70):
    return "\n".join(wrap(text, width))


def shorten(text, width, *, placeholder=" [...]"):
    text = " ".join(text.split())
    if len(text) <= width:
        return text
    words = wrap(text, width)[0].split()
    while words and len(" ".join(words) + placeholder) > width:
        words.pop()
    return " ".join(words) + placeholder if words else placeholder.lstrip()
