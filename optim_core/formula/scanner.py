"""Cuts typed text into tokens."""

import re
from collections.abc import Collection
from typing import NamedTuple

from optim_core.errors import InputError
from optim_core.formula import symbols
from optim_core.formula.characters import normalize
from optim_core.formula.functions import SPELLINGS
from optim_core.formula.names import GREEK_SPELLINGS, canonical, parts, timed
from optim_core.formula.words import Vocabulary, ambiguous


class Token(NamedTuple):
    """`start` and `end` index the text as typed. `spelling` is a name before it was made `text`."""

    kind: str
    text: str
    start: int
    end: int
    spelling: str = ""


class Scanner:
    """With `whole_words`, any word is a name: that pass finds out which names the text defines."""

    def __init__(self, typed: str, vocabulary: Vocabulary, whole_words: bool = False) -> None:
        self._typed = typed
        self._text, self._origins = normalize(typed)
        self._vocabulary = vocabulary
        self._whole_words = whole_words
        self._at = 0
        self._tokens: list[Token] = []

    def scan(self) -> list[Token]:
        if wrapped := symbols.WRAPPED.fullmatch(self._text):
            self._at, self._text = wrapped.start(1), self._text[: wrapped.end(1)]
        while self._at < len(self._text):
            start = self._at
            if not (self._phrase(start) or self._symbol(start) or self._name(start)):
                position = self._origins[start]
                raise InputError("formula_character", position, character=self._typed[position])
        return self._tokens

    def _take(self, pattern: re.Pattern[str] | str) -> re.Match[str] | None:
        compiled = re.compile(pattern) if isinstance(pattern, str) else pattern
        match = compiled.match(self._text, self._at)
        if match:
            self._at = match.end()
        return match

    def _emit(self, kind: str, text: str, start: int, spelling: str = "") -> None:
        end = self._origins[self._at - 1] + 1
        self._tokens.append(Token(kind, text, self._origins[start], end, spelling))

    def _after(self, kinds: Collection[str], distance: int = 1) -> bool:
        """Whether an earlier token is of one of these kinds. The text starts after a break."""
        found = self._tokens[-distance].kind if len(self._tokens) >= distance else "BREAK"
        return found in kinds

    def _phrase(self, start: int) -> bool:
        """Reads what a pattern describes better than a spelling does."""
        if self._text[start] in " {}()+-*^":  # half of all tokens, and no phrase starts so
            return False
        opens_statement = self._after(("BREAK", "NEWLINE", "COLON"))
        if opens_statement and self._take(symbols.MAXIMIZE):
            raise InputError("formula_maximize", self._origins[start], word="max")
        if opens_statement and (match := self._take(symbols.LEAD_IN)):
            if match[0].startswith("return"):  # so that `return -x` continues no earlier line
                self._emit("BREAK", "return", start)
        elif self._take(r"\n"):
            self._emit("NEWLINE", "", start)
        elif self._take(symbols.WHERE):
            self._emit("BREAK", "where", start)
        elif self._take(symbols.LAMBDA):
            self._emit("LAMBDA", "", start)
        elif self._take(symbols.ROOT_WITH_DEGREE):
            self._emit("ROOT", "", start)
        elif self._take(symbols.LOG_WITH_BASE):
            self._emit("LOG_BASE", "log", start)
        elif self._after(("COMMA", "OPEN")) and (match := self._take(symbols.BOUND)):
            self._emit("BOUND", match[1], start)
        elif self._vocabulary.for_rule and self._take(symbols.GRADIENT):
            called = symbols.OPENING.match(self._text, self._at)
            self._emit("FUNCTION" if called else "NAME", "grad", start, "grad")
        # As in TeX, \frac12 is a half.
        elif self._within_fraction() and (match := self._take("[0-9]")):
            self._emit("NUMBER", match[0], start)
        elif match := self._take(symbols.NUMBER):
            self._emit("NUMBER", match[0].replace("_", ""), start)
        elif match := self._take(symbols.METHOD):
            if match[1] not in SPELLINGS:
                raise self._vocabulary.unknown(match[1], self._origins[start + 1], called=True)
            self._emit("METHOD", SPELLINGS[match[1]], start)
        elif self._take(symbols.FULL_STOP):
            self._emit("BREAK", ".", start)
        return self._at > start

    def _within_fraction(self) -> bool:
        second = self._after(("NUMBER",)) and self._after(("FRACTION",), 2)
        return second or self._after(("FRACTION",))

    def _symbol(self, start: int) -> bool:
        ignored = symbols.IGNORED.match(self._text, start)
        match = symbols.SYMBOL.match(self._text, start)
        if ignored and not (match and match.end() > ignored.end()):
            self._at = ignored.end()
        elif match:
            self._at = match.end()
            kind, text = symbols.SYMBOLS[match[0]]
            if kind == "REFUSED":
                raise InputError(text, self._origins[start], word=match[0])
            self._emit(kind, text, start)
        return self._at > start

    def _name(self, start: int) -> bool:
        if self._vocabulary.for_rule and self._take(symbols.DIFFERENCE):  # Adadelta's Δx
            match = self._take(symbols.SINGLE)
            of = f"_{canonical(match[1] or match[2])}" if match else ""
            self._finish_name("Delta" + of, start)
        elif symbols.DECORATION.match(self._text, start):
            self._decorated_name(start)
        elif match := symbols.WORD.match(self._text, start):
            self._plain_word(match)
        elif match := self._take(symbols.SINGLE):
            self._finish_name(match[1] or match[2], start)
        return self._at > start

    def _decorated_name(self, start: int) -> None:
        r"""Reads \mathbf{x}, \hat y or \operatorname{abs}."""
        decorations = []
        while match := self._take(symbols.DECORATION):
            decorations.append(match)
        accents = "".join(f"_{match[1]}" for match in decorations if match[1])
        word = self._take(symbols.WORD) if decorations[-1][2] else None
        core = word or self._take(symbols.SINGLE)
        subscripts = self._subscripts()
        if core and all(self._take(r"\s*\}") for match in decorations if match[2]):
            stem, _, rest = core[0].replace("\\", "").partition("_")
            self._finish_name(stem + accents + (rest and f"_{rest}") + subscripts, start)
        elif accents:
            raise InputError("formula_unexpected", self._origins[start], found=decorations[0][0])
        else:  # a font around more than a name: what remains is a pair of braces
            self._at = decorations[-1].start(2)

    def _plain_word(self, match: re.Match[str]) -> None:
        start, word = match.start(), match[0].replace("\\", "")
        position = self._origins[start]
        if word[:3].lower() in SPELLINGS and not self._vocabulary.knows(word):
            _refuse_unclear_digits(word, self._text[match.end() : match.end() + 1], position)
        if word in ("Asin", "Acos", "Atan"):
            raise ambiguous(position, f"arc{word[1:]}", f"A*{word[1:]}")
        if self._whole_words or self._vocabulary.meaning(word):
            self._at = match.end()
            self._finish_name(word, start)
            return
        letters = symbols.LETTERS.findall(word)[0]
        following = self._text[start + len(letters) : start + len(letters) + 2]
        try:
            pieces = self._vocabulary.split(letters, following, position)
        except InputError:
            if "_" not in word:
                raise
            raise self._vocabulary.unknown(word, position) from None
        if pieces[1:] and re.match("_[A-Za-z]{3}", word[len(letters) :]):  # my_value
            raise self._vocabulary.unknown(word, position)
        for piece in pieces:
            piece_start = self._at
            self._at += len(piece)
            kind, _ = self._vocabulary.meaning(piece) or ("", "")
            digits = self._take("[0-9]+") if kind == "NAME" else None
            self._finish_name(piece + (digits[0] if digits else ""), piece_start)

    def _subscripts(self) -> str:
        found = ""
        while True:
            start = self._at
            step = self._take(symbols.STEP_INDEX) if self._vocabulary.for_rule else None
            match = step or self._take(symbols.SUBSCRIPT)
            if not match:
                return found
            inner = symbols.DECORATION.sub("", match[match.lastindex or 0])
            inner = re.sub(r"[\s{}\\]", "", inner)
            inner = GREEK_SPELLINGS.get(inner, inner)
            is_step = self._vocabulary.for_rule and timed(f"x_{inner}")[1] is not None
            if not (is_step or re.fullmatch(r"[A-Za-z0-9]+(?:_[A-Za-z0-9]+)*", inner)):
                raise InputError("formula_subscript", self._origins[start])
            found += f"_{inner}"

    def _finish_name(self, word: str, start: int) -> None:
        vocabulary = self._vocabulary
        kind, text = vocabulary.meaning(word) or ("NAME", "")
        if self._whole_words and re.compile(r"\s*:?=").match(self._text, self._at):
            kind = "NAME"
        if kind == "FUNCTION":
            self._emit(kind, text, start, word)
            return
        if vocabulary.for_rule and timed(word)[1] == 0:
            word += step[0] if (step := self._take(r"[+-]1(?![\w.])")) else ""  # m_t-1
        spelling = word + self._subscripts()
        self._take(r"_(?=\s*[,\]*)])")  # Wolfram's f[x_, y_] and Python's lambda_
        if spelling == word and text and (kind == "CONSTANT" or not self._is_indexed(word)):
            self._emit(kind, text, start, word)
            return
        if not (self._whole_words or vocabulary.knows(spelling)):
            stem = vocabulary.meaning(parts(spelling)[0])
            if not stem or stem[0] == "FUNCTION":
                raise vocabulary.unknown(spelling, self._origins[start])
        if self._is_indexed(word) and (index := self._take(symbols.INDEX)):
            number = index[index.lastindex or 0]
            self._emit("NAME", canonical(f"{spelling}_{number}"), start, spelling + index[0])
        else:
            self._emit("NAME", canonical(spelling), start, spelling)

    def _is_indexed(self, word: str) -> bool:
        """x[0] always is; MATLAB's x(2) only beside an x(1), since it may be a product."""
        index = symbols.INDEX.match(self._text, self._at)
        if not index or self._vocabulary.for_rule:
            return False
        return not index[3] or f"{word}(1)" in self._text


def _refuse_unclear_digits(word: str, following: str, position: int) -> None:
    """sin2(x) has probably lost a superscript, and log2x may or may not have a base."""
    if match := re.fullmatch(r"(log)(2|10)([A-Za-z]+)", word):
        name, digits, rest = match.groups()
        raise ambiguous(position, f"{name}{digits}({rest})", f"{name}({digits}{rest})")
    match = re.fullmatch(r"([A-Za-z]+)([0-9]+)", word)
    if match and following == "(" and match[1] in SPELLINGS and word.lower() not in SPELLINGS:
        name, digits = match.groups()
        mark = "_" if name == "log" else "^"
        raise ambiguous(position, f"{name}{mark}{digits}(…)", f"{name}({digits}*(…))")
