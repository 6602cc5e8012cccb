"""Decides what a run of letters is: one name, a function, a product such as xy, or a mistake."""

import difflib
import re
from collections.abc import Iterable
from dataclasses import dataclass

from optim_core.errors import InputError
from optim_core.formula.functions import SPELLINGS
from optim_core.formula.names import GREEK_SPELLINGS, canonical, timed

_CONSTANTS = {"e": "e", "E": "e", "pi": "pi", "Pi": "pi", "PI": "pi"}
_REFUSED = {
    "formula_vector": "sum norm dot mean prod matmul linalg array top",
    "formula_condition": "if else elif for while where piecewise cases le leq ge geq lt gt neq",
    "formula_maximize": "maximize maximise argmax",
    "formula_not_finite": "inf infty infinity nan",
}
REFUSED_WORDS = {word: code for code, words in _REFUSED.items() for word in words.split()}
_LONGEST_PRODUCT = 24


@dataclass(frozen=True)
class Vocabulary:
    """The names that mean something before the text is read, in canonical spelling."""

    names: frozenset[str]
    for_rule: bool = False

    def including(self, names: Iterable[str]) -> "Vocabulary":
        return Vocabulary(self.names.union(names), self.for_rule)

    def knows(self, word: str) -> bool:
        name = canonical(word)
        return name in self.names or (self.for_rule and timed(name)[0] in self.names)

    def meaning(self, word: str) -> tuple[str, str] | None:
        """The kind of token and its canonical text, if the word is one thing."""
        if self.knows(word):
            return "NAME", canonical(word)
        if canonical(word) in _CONSTANTS:
            return "CONSTANT", _CONSTANTS[canonical(word)]
        if word.lower() in SPELLINGS:
            return "FUNCTION", SPELLINGS[word.lower()]
        if word in GREEK_SPELLINGS or (len(word) == 1 and word.isalpha()):
            return "NAME", canonical(word)
        if word.lower() in GREEK_SPELLINGS:
            return "NAME", canonical(word.lower())
        return None

    def split(self, letters: str, following: str, position: int) -> list[str]:
        """The factors that were typed with no space between them, as in `axsin`.

        At most one of them may be a new slider, so that a mistyped word is never a product.
        """
        if len(letters) > _LONGEST_PRODUCT:
            raise self.unknown(letters, position)
        pieces, start = [], 0
        while start < len(letters):
            ends = range(len(letters), start, -1)
            end = next(end for end in ends if self.meaning(letters[start:end]))
            pieces.append(letters[start:end])
            start = end
        if letters in ("ex", "ey"):
            raise ambiguous(position, f"e^{letters[1]}", f"e*{letters[1]}")
        if len(pieces) > 1 and not self._is_product(pieces, following):
            raise self.unknown(letters, position, following.startswith(("(", "[")))
        return pieces

    def _is_product(self, pieces: list[str], following: str) -> bool:
        kinds = [(self.meaning(piece) or ("", ""))[0] for piece in pieces]
        if self.for_rule and ("t" in pieces or all(len(piece) == 1 for piece in pieces)):
            return False  # gt and mt are subscripts that a paste has flattened
        if "e" in pieces and not self.knows("e"):
            raised = following.startswith(("^", "**", ".^"))
            if "e" in pieces[:-1] or not raised:
                return False
        new = [
            index
            for index, (piece, kind) in enumerate(zip(pieces, kinds, strict=True))
            if kind == "NAME" and len(piece) == 1 and not self.knows(piece)
        ]
        if following[:1].isdigit() or following.startswith("_"):
            new = [index for index in new if index < len(pieces) - 1]  # the w of xw_1
        if not new:
            return True
        if self.for_rule or len(new) > 1:
            return False
        if "FUNCTION" in kinds or any(len(piece) > 1 for piece in pieces):
            return new == [0] and pieces[0] != pieces[1][0]  # bsin is a product; ssin is a slip
        return True

    def unknown(self, word: str, position: int, called: bool = False) -> InputError:
        if word.lower() in REFUSED_WORDS:
            return InputError(REFUSED_WORDS[word.lower()], position, word=word)
        others = [name for name in [*sorted(self.names), *GREEK_SPELLINGS] if len(name) > 1]
        for candidates in ([*SPELLINGS], others) if called else ([*SPELLINGS, *others],):
            close = difflib.get_close_matches(word[:40].lower(), candidates, n=1, cutoff=0.65)
            if close and (called or len(word) > 2 or self.for_rule):
                return InputError("formula_did_you_mean", position, word=word, suggestion=close[0])
        if re.fullmatch("[A-Za-z]{2,3}", word) and not called:
            product = "*".join(word)
            return InputError("formula_did_you_mean", position, word=word, suggestion=product)
        code = "rule_unknown_word" if self.for_rule else "formula_unknown_word"
        return InputError("formula_unknown_function" if called else code, position, word=word)


def ambiguous(position: int, first: str, second: str) -> InputError:
    return InputError("formula_ambiguous", position, first=first, second=second)
