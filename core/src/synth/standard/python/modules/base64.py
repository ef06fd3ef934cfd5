"""`base64`"""

from twinform import bytes_of, text_of


def b64encode(s):
    return text_of(s, "base64").encode()


def b64decode(s):
    return bytes_of(text_of(s), "base64")


def urlsafe_b64encode(s):
    return b64encode(s).replace(b"+", b"-").replace(b"/", b"_")


standard_b64encode = b64encode
standard_b64decode = urlsafe_b64decode = b64decode
