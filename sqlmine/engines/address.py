"""Keeps the passwords in an engine's URL out of everything that is stored or shown."""

import re
from urllib.parse import unquote

from sqlmine.errors import InputError

_START = r"^(?:adbc:[^:]*:)?+(?:[\w.+-]+://)?+"
_PASSWORD = re.compile(rf"(?P<prefix>{_START}[^:@/]*):(?P<secret>[^@/]*)(?=@)")
_USER = re.compile(rf"{_START}[^@/]*@")
_SECRET_NAME = r"[\w.-]*(?:password|passwd|pwd|token|secret|api.?key|private.?key|authorization)"
_IN_QUERY = re.compile(rf"(?<=[?&]){_SECRET_NAME}=(?P<secret>[^&]*)&?", re.IGNORECASE)
# Spark Connect and ODBC separate their parameters by semicolons.
_IN_PARAMETERS = re.compile(rf"(?<=[;:]){_SECRET_NAME}=(?P<secret>[^;]*);?", re.IGNORECASE)


def remove_secrets(url: str) -> str:
    if url.startswith(("sqlite:", "spark:")):
        return url  # A path or a master, which takes no login.
    public = _PASSWORD.sub(r"\g<prefix>", url)
    public = _IN_PARAMETERS.sub("", _IN_QUERY.sub("", public)).rstrip("?&;")
    if "@" in _USER.sub("", public):
        # Part of the password would be read as the host, and echoed in an error.
        raise InputError(
            "The --engine URL is ambiguous. In a name or password, write @ as %40 and / as %2F."
        )
    return public


def redact(message: str, url: str) -> str:
    """A driver's message, which may quote the URL that it was given."""
    for pattern in (_PASSWORD, _IN_QUERY, _IN_PARAMETERS):
        for secret in filter(None, (match["secret"] for match in pattern.finditer(url))):
            message = message.replace(secret, "***").replace(unquote(secret), "***")
    return message.strip()
