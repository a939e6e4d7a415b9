"""Stand-ins for the characters that a database's encoding lacks, such as ≤ in LATIN1."""

from typing import Any

from sqlmine.errors import InputError

# Every encoding has these control characters, and none of them counts as white space.
_SUBSTITUTES = [chr(code) for code in (*range(0x01, 0x09), *range(0x0E, 0x1C))]
_ASCII_FORMS = {"→": "->", "⇒": "=>", "≤": "<=", "≥": ">=", "¬": "not "}


class CharacterMap:
    """Replaces each such character by a control character on the way in, and restores it after."""

    def __init__(self, codec: str, encoding_name: str) -> None:
        self._codec, self._encoding_name = codec, encoding_name
        self._substitutes: dict[str, str] = {}

    def encode_value(self, value: Any) -> Any:
        if isinstance(value, list):
            return [self.encode_value(element) for element in value]
        if isinstance(value, str) and not self._can_encode(value):
            return "".join(c if self._can_encode(c) else self._get_substitute(c) for c in value)
        return value

    def decode_value(self, value: Any) -> Any:
        if isinstance(value, list):
            return [self.decode_value(element) for element in value]
        if isinstance(value, str) and not value.isprintable():
            for character, substitute in self._substitutes.items():
                value = value.replace(substitute, character)
        return value

    def get_ascii_forms(self) -> dict[str, str]:
        """For each substitute in use, the text that replaces it in a published table."""
        return {
            substitute: _ASCII_FORMS.get(character, f"U+{ord(character):04X}")
            for character, substitute in self._substitutes.items()
        }

    def _can_encode(self, text: str) -> bool:
        try:
            text.encode(self._codec)
        except UnicodeEncodeError:
            return False
        return True

    def _get_substitute(self, character: str) -> str:
        if character not in self._substitutes:
            if len(self._substitutes) == len(_SUBSTITUTES):
                raise InputError(
                    f"The database's encoding, {self._encoding_name}, cannot store {character!r}. "
                    "Use a UTF8 database, or mine locally."
                )
            self._substitutes[character] = _SUBSTITUTES[len(self._substitutes)]
        return self._substitutes[character]
