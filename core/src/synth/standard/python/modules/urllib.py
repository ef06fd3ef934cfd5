"""`urllib`. What it fetches is an outside value."""

from twinform import standard_module, unknown

parse = standard_module("urllib.parse")
error, request = unknown("urllib.error"), unknown("urllib.request")
