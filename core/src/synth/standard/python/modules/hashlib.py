"""`hashlib`"""

from functools import partial

from twinform import digest_of


class new:
    def __init__(self, name, data=b"", *, usedforsecurity=True):
        self.name, self._data = name, data

    def update(self, data):
        self._data += data

    def digest(self):
        return digest_of(self.name, self._data)

    def hexdigest(self):
        return self.digest().hex()


md5, sha1, sha224, sha256, sha384, sha512 = (
    partial(new, name) for name in ("md5", "sha1", "sha224", "sha256", "sha384", "sha512")
)
