"""`open`. What is written is seen only by the program itself and by its assets."""

from twinform import kind_at, read_file, unsupported, write_file


class open:
    def __init__(self, file, mode="r", *, encoding="utf-8", newline=None):
        if mode.replace("b", "").replace("t", "") not in ("r", "w", "a") or newline not in (None, "", "\n"):
            unsupported(f"a file that is opened in this way ({mode})")
        self.name, self._encoding = file, None if "b" in mode else encoding or "utf-8"
        if "w" in mode or "a" in mode and not kind_at(file):
            write_file(file, b"")
        self._content = read_file(file)
        if self._encoding and "r" in mode:
            self._content = self._content.decode(self._encoding)
            if newline is None:
                self._content = self._content.replace("\r\n", "\n").replace("\r", "\n")

    def __enter__(self):
        return self

    def __exit__(self, *error):
        pass

    close = flush = __exit__

    def __iter__(self):
        return self

    def __next__(self):
        if not (line := self.readline()):
            raise StopIteration
        return line

    def read(self, size=-1):
        content = self._content
        part, self._content = (content, content[:0]) if size is None or size < 0 else (content[:size], content[size:])
        return part

    def readline(self):
        if not self._encoding:
            return self.read(self._content.find(b"\n") + 1 or -1)
        line, end, self._content = self._content.partition("\n")
        return line + end

    def readlines(self):
        return list(self)

    def write(self, data):
        self._content += data.encode(self._encoding) if self._encoding else data
        write_file(self.name, self._content)
        return len(data)

    def writelines(self, lines):
        for line in lines:
            self.write(line)
