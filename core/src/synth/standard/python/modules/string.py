"""`string`"""

import re

ascii_lowercase = "abcdefghijklmnopqrstuvwxyz"
ascii_uppercase = ascii_lowercase.upper()
ascii_letters = ascii_lowercase + ascii_uppercase
digits, octdigits, hexdigits = "0123456789", "01234567", "0123456789abcdefABCDEF"
punctuation = r"""!"#$%&'()*+,-./:;<=>?@[\]^_`{|}~"""
whitespace = " \t\n\r\v\f"


def capwords(s, sep=None):
    return (sep or " ").join(word.capitalize() for word in s.split(sep))


class Template:
    delimiter, idpattern = "$", "[_a-z][_a-z0-9]*"

    def __init__(self, template):
        self.template = template

    def substitute(self, mapping=(), /, **values):
        return self._fill(mapping, values, is_strict=True)

    def safe_substitute(self, mapping=(), /, **values):
        return self._fill(mapping, values, is_strict=False)

    def _fill(self, mapping, values, is_strict):
        def replacement(match):
            name = match[2] or match[3]
            if match[1]:
                return self.delimiter
            if name in values:
                return str(values[name])
            if name and mapping != () and (is_strict or name in mapping):
                return str(mapping[name])
            if is_strict:
                raise KeyError(name) if name else ValueError("Invalid placeholder in string")
            return match[0]

        mark, name = re.escape(self.delimiter), self.idpattern
        return re.sub(
            rf"{mark}(?:({mark})|({name})|\{{({name})\}}|)", replacement, self.template, flags=re.IGNORECASE | re.ASCII
        )
