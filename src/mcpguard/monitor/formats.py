"""The syntax of strings inside messages. Where standards differ, the most lenient reading holds."""

import re
import string

_BASE64 = (string.ascii_letters + string.digits + "+/").encode()
_MIME_TYPE = re.compile(r"[\w!#$&^.+-]+/[\w!#$&^.+-]+\s*(;.*)?", re.ASCII)
_URI = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*+:(?:[\w.~:/?#\[\]@!$&'()*+,;=-]++|%[0-9A-Fa-f]{2})*+", re.ASCII)
_URL = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*+:[^\x00-\x1f]+")
_WEB_URL = re.compile(r"https?:(?!//[^\s/?#]+(?:[/?#]|$))", re.IGNORECASE)
_TIME = re.compile(r"\d{4}-?(\d\d-?\d\d|W\d\d-?\d|\d{3})([Tt ]\d\d[\d:.,]*([Zz]|[+-][\d:]+)?)?", re.ASCII)


def is_base64(text: str) -> bool:
    """Line breaks and missing padding pass."""
    if not text.isascii():
        return False
    data = text.encode().translate(None, b"\r\n").removesuffix(b"=").removesuffix(b"=")
    return len(data) % 4 != 1 and not data.translate(None, _BASE64)


def is_mime_type(text: str) -> bool:
    return _MIME_TYPE.fullmatch(text) is not None


def is_uri(text: str) -> bool:
    """Whether it has a scheme and only the characters of RFC 3986."""
    return _URI.fullmatch(text) is not None


def is_url(text: str) -> bool:
    """Whether a browser could take it for an absolute address."""
    return _URL.fullmatch(text) is not None and _WEB_URL.match(text) is None


def is_time(text: str) -> bool:
    """Whether it is shaped like an ISO 8601 date or time."""
    return _TIME.fullmatch(text) is not None
