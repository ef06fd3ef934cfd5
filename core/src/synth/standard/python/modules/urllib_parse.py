"""`urllib.parse`"""

import re
from collections import namedtuple

from twinform import percent_decoded, percent_encoded, unsupported

unquote = percent_decoded


class ParseResult(namedtuple("ParseResult", "scheme netloc path params query fragment")):
    hostname = property(lambda self: self.netloc.partition(":")[0].lower() or None)
    port = property(lambda self: int(self.netloc.partition(":")[2]) if ":" in self.netloc else None)


def quote(string, safe="/"):
    return percent_encoded(string, safe + "_.-~")


def quote_plus(string, safe=""):
    return quote(string, safe + " ").replace(" ", "+")


def urlencode(query):
    pairs = query.items() if isinstance(query, dict) else query
    return "&".join(f"{quote_plus(str(name))}={quote_plus(str(value))}" for name, value in pairs)


def urlparse(url):
    match = re.fullmatch(
        r"([a-z][a-z0-9+.-]*)://([\w.-]*(?::\d+)?)(/[^?#;\s]*)?(?:\?([^#\s]*))?(?:#(\S*))?", url, re.ASCII
    )
    scheme, netloc, path, query, fragment = match.groups("") if match else unsupported(f"the URL {url}")
    return ParseResult(scheme, netloc, path, "", query, fragment)
