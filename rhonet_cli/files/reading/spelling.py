"""Which characters a sequence may hold."""

import string

from rhonet_core import DROPPED_CHARACTER, INVALID_CHARACTER


def _spelling(kept: dict[str, str], dropped: str) -> bytes:
    table = bytearray([INVALID_CHARACTER]) * 256
    for character in dropped:
        table[ord(character)] = DROPPED_CHARACTER
    for character, result in kept.items():
        table[ord(character)] = ord(result)
    return bytes(table)


SEQUENCE_SPELLING = _spelling(
    {character: character.upper() for character in string.ascii_letters + "*.~_?"},
    string.whitespace + "-",
)
LABEL_SPELLING = _spelling({chr(code): chr(code) for code in range(33, 127)}, string.whitespace)


def invalid_character(text: bytes, place: int) -> str:
    """Describes the character that starts at byte `place`."""
    character = text[place : place + 4].decode(errors="replace")[0]
    if character == "\ufffd":
        return f"the byte 0x{text[place]:02X} (is --encoding needed?)"
    if character == ">":
        return "'>' (is a line break missing before a header?)"
    return repr(character)
