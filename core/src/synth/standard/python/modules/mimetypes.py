"""`mimetypes`"""

import os

from twinform import media_type


def guess_type(url, strict=True):
    extension = os.path.splitext(url)[1]
    return (media_type(extension[1:]) if extension else None), None
