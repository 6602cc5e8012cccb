"""Brings typed characters to a small alphabet, and remembers where each one came from."""

import re
import unicodedata
from itertools import groupby

_LOOK_ALIKES = {
    "-": "−–—‐‑‒―﹣ー",
    "*": "·⋅∙•×✕✖∗⊙∘・",
    "/": "÷∕⁄",
    "^": "ˆ∧",
    ".": "。｡",
    "[": "【〔",
    "]": "】〕",
    "|": "∣│丨",
    "'": "′’",
    "$": "￥",
    ":=": "≔←⟵",
    "->": "↦→",
    "\n": "\r\u2028\u2029",
    " ": "\u2061\u2062",  # Word's invisible "apply" and "times"
    "_{hat}": "\u0302",
    "_{bar}": "\u0304\u0305",
    "_{tilde}": "\u0303",
}
_PLAIN = {typed: plain for plain, group in _LOOK_ALIKES.items() for typed in group}
# A Chinese IME types these pairs for Shift+6 and Shift+minus.
_IME_KEYS = {"……": "^", "…": "^", "——": "_"}
_CHARACTER = re.compile("……|——|.", re.DOTALL)
_NOT_MATHEMATICS = frozenset("ºª™℠")  # Unicode counts these as superscripts


def normalize(typed: str) -> tuple[str, list[int]]:
    """The plain text, and for each of its characters (and its end) the index in `typed`."""
    pieces: list[tuple[str, int]] = []
    # NFKC would turn x² into x2, so raised and lowered runs get their braces first.
    for script, group in groupby(_CHARACTER.finditer(typed), lambda match: _script(match[0])):
        run = [(_plain(match[0]), match.start()) for match in group]
        pieces += [(script + "{", run[0][1]), *run, ("}", run[-1][1])] if script else run
    origins = [origin for plain, origin in pieces for _ in plain]
    return "".join(plain for plain, _ in pieces), [*origins, len(typed)]


def _script(character: str) -> str:
    if character in _IME_KEYS or character in _NOT_MATHEMATICS:
        return ""
    tag = unicodedata.decomposition(character).partition(" ")[0]
    return {"<super>": "^", "<sub>": "_"}.get(tag, "")


def _plain(character: str) -> str:
    if character in _IME_KEYS:
        return _IME_KEYS[character]
    if character in _PLAIN or character in _NOT_MATHEMATICS:
        return _PLAIN.get(character, character)
    if unicodedata.category(character) == "Cf":
        return ""
    if unicodedata.category(character) == "No" and not _script(character):
        top, _, bottom = unicodedata.normalize("NFKD", character).partition("⁄")
        # What is not a fraction is a list marker such as ①, and no number.
        return rf"\frac{top}{{{bottom}}}" if bottom else character
    return "".join(_PLAIN.get(part, part) for part in unicodedata.normalize("NFKD", character))
