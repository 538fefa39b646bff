"""Measuring, wrapping and defusing text for any output."""

import re

# Control characters, and those that reverse the text after them.
UNSAFE = re.compile(
    "[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def visible(text: str) -> str:
    """With each control character but the newline written out, as \\x1b."""
    return UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text)


def one_line(text: str) -> str:
    return visible(text).replace("\n", " ")


def width(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def fill(pieces: list[str], room: int) -> list[str]:
    """Lines of whole pieces, each of which brings its own leading space."""
    lines, left = [""], room
    for piece in pieces:
        if lines[-1] and width(piece) > left:
            lines.append("")
            piece, left = piece.lstrip(" "), room
        lines[-1] += piece
        left -= width(piece)
    return lines


def wrap(text: str, room: int) -> list[str]:
    """Break at spaces, and inside a word only if it is too long and is not a number."""
    if width(text) <= room:
        return [text]
    pieces = []
    for word in re.findall(r" *(?:--[a-z-]+ [^ -][^ ]*|[<>]=? [^ ]+|[^ ]+)", text):
        unbroken = width(word.strip()) <= room or re.fullmatch(r"[ <>=]*[-\d.,e+%:/]+", word)
        pieces += [word] if unbroken else [word[:2], *word[2:]]
    return fill(pieces, room)


def wrapped(text: str, room: int) -> list[str]:
    """Also at the text's own line breaks."""
    return [line for part in text.split("\n") for line in wrap(part, room)]
