"""What depends on a token's neighbours: which bars open, and where statements end."""

from collections.abc import Iterator
from itertools import pairwise

from optim_core import limits
from optim_core.errors import InputError
from optim_core.formula.names import indexed, timed
from optim_core.formula.scanner import Scanner, Token
from optim_core.formula.words import REFUSED_WORDS, Vocabulary

_ENDS_OPERAND = frozenset({"NUMBER", "NAME", "CONSTANT", "CLOSE", "RIGHT"})
_STARTS_OPERAND = frozenset(
    {"NUMBER", "NAME", "CONSTANT", "OPEN", "LEFT", "FUNCTION", "LOG_BASE", "FRACTION", "ROOT"}
)
_OPERATORS = frozenset({"PLUS", "MINUS", "TIMES", "OVER", "POWER", "ASSIGN", "ARROW"})
_CLOSES = {"CLOSE": "OPEN", "RIGHT": "LEFT"}


def statements_of(typed: str, vocabulary: Vocabulary) -> list[list[Token]]:
    """The tokens of each statement, with balanced brackets."""
    words = _statements(Scanner(typed, vocabulary, whole_words=True).scan(), typed)
    defined = {token.text for statement in words for token in _defined_in(statement)}
    known = defined | {timed(name)[0] for name in defined if vocabulary.for_rule}
    # A letter that stands alone somewhere may be part of a product elsewhere: w + b + wb.
    letters = {t.text for line in words for t in line if t.kind == "NAME" and len(t.text) == 1}
    tokens = Scanner(typed, vocabulary.including(known | letters)).scan()
    tokens = _e_as_slider(tokens) if vocabulary.for_rule else _sigma_as_function(tokens, vocabulary)
    return _statements([_kept_apart(token, defined) for token in tokens], typed)


def _e_as_slider(tokens: list[Token]) -> list[Token]:
    """In a rule, sqrt(v) + e stands for epsilon. Only e^u is Euler's number."""
    raised = {token for token, following in pairwise(tokens) if following.kind == "POWER"}
    return [
        token._replace(kind="NAME")
        if token[:2] == ("CONSTANT", "e") and token not in raised
        else token
        for token in tokens
    ]


def _sigma_as_function(tokens: list[Token], vocabulary: Vocabulary) -> list[Token]:
    """σ is the sigmoid if a bracket follows it every time."""
    sigmas = {token for token in tokens if token[:2] == ("NAME", "sigma")}
    called = {token for token, following in pairwise(tokens) if following[:2] == ("OPEN", "(")}
    if vocabulary.knows("sigma") or not sigmas <= called:
        return tokens
    return [token._replace(kind="FUNCTION") if token in sigmas else token for token in tokens]


def _kept_apart(token: Token, defined: set[str]) -> Token:
    """After `x1 = x[0]`, x1 and x[1] are different things."""
    index = indexed(token.text)
    if index and token.text in defined and token.spelling.endswith(("]", ")")):
        return token._replace(text=f"{index[0]}[{index[1]}]")
    return token


def _defined_in(statement: list[Token]) -> list[Token]:
    """The names on the left of an assignment or in a function's header."""
    kinds = [token.kind for token in statement]
    end = max(
        (i for i, kind in enumerate(kinds) if kind in ("ASSIGN", "COLON", "ARROW")), default=0
    )
    if "AT" in kinds and "CLOSE" in kinds:
        end = max(end, kinds.index("CLOSE"))
    is_control = REFUSED_WORDS.get(statement[0].text) == "formula_condition"
    if is_control or _OPERATORS.intersection(kinds[:end]) - {"ASSIGN", "MINUS"}:
        return []
    names = [token for token in statement[:end] if token.kind == "NAME"]
    return [token for token in names if not token.spelling.endswith(("]", ")"))]


def _statements(tokens: list[Token], typed: str) -> list[list[Token]]:
    tokens = _with_bars_paired(list(_with_lines_joined(tokens)))
    statements: list[list[Token]] = [[]]
    opened: list[Token] = []
    for index, token in enumerate(tokens):
        if token.kind in ("OPEN", "LEFT"):
            opened.append(token)
            if len(opened) > limits.FORMULA_NESTING:
                raise InputError("formula_nesting", token.start, limit=limits.FORMULA_NESTING)
        elif token.kind in _CLOSES:
            if not opened:
                raise InputError("formula_unopened", token.start, bracket=typed[token.end - 1])
            if (opened[-1].kind, opened[-1].text) != (_CLOSES[token.kind], token.text):
                break
            opened.pop()
        if opened:
            # f(x, y; a) lists parameters after the semicolon.
            statements[-1].append(token._replace(kind="COMMA") if token.kind == "BREAK" else token)
        elif token.kind == "BREAK" or _comma_ends(statements[-1], tokens[index : index + 3]):
            statements.append([])
        else:
            statements[-1].append(token)
    if opened:
        last = opened[-1]
        raise InputError("formula_unclosed", last.start, bracket=typed[last.start : last.end])
    return [statement for statement in statements if statement]


def _comma_ends(statement: list[Token], ahead: list[Token]) -> bool:
    """True in `u^2, u = x + y` and for a trailing comma, but not in `x, y = p`."""
    kinds = [token.kind for token in ahead]
    if kinds[0] != "COMMA":
        return False
    if kinds[1:2] in ([], ["BREAK"]):
        return True
    if kinds[1:] != ["NAME", "ASSIGN"]:
        return False
    so_far = {token.kind for token in statement}
    in_header = "LAMBDA" in so_far and "COLON" not in so_far
    return not (in_header or so_far <= {"NAME", "COMMA"})


def _with_lines_joined(tokens: list[Token]) -> Iterator[Token]:
    """A line ends a statement, unless a bracket is open or an operator joins it to the next."""
    depth, previous = 0, "BREAK"
    for index, token in enumerate(tokens):
        depth += (token.kind == "OPEN") - (token.kind == "CLOSE")
        if token.kind == "NEWLINE":
            following = tokens[index + 1].kind if index + 1 < len(tokens) else "BREAK"
            if depth > 0 or following == "NEWLINE" or _OPERATORS & {previous, following}:
                continue
            token = token._replace(kind="BREAK")
        previous = token.kind
        yield token


def _with_bars_paired(tokens: list[Token]) -> list[Token]:
    """Makes each | a LEFT or a RIGHT. Bars pair up within one pair of brackets."""
    kinds = ["BREAK", *(token.kind for token in tokens), "BREAK"]
    bars = [index for index, kind in enumerate(kinds) if kind == "BAR"]
    for index in bars:
        if kinds[index - 1] not in _ENDS_OPERAND | {"BAR"}:
            kinds[index] = "LEFT"
    for index in reversed(bars):
        if kinds[index] == "BAR" and kinds[index + 1] not in _STARTS_OPERAND | {"BAR"}:
            kinds[index] = "RIGHT"
    levels: list[list[int]] = [[]]
    for index, token in enumerate(tokens, start=1):
        if token.kind == "OPEN":
            levels.append([])
        elif token.kind == "CLOSE" and len(levels) > 1:
            _settle(levels.pop(), kinds)
        elif token.kind == "BAR":
            levels[-1].append(index)
    for level in levels:
        _settle(level, kinds)
    return [token._replace(kind=kind) for token, kind in zip(tokens, kinds[1:-1], strict=True)]


def _settle(bars: list[int], kinds: list[str]) -> None:
    """A bar between two operands closes, unless later bars would have nothing to close."""
    depth = 0
    spare = sum(-1 if kinds[index] == "RIGHT" else 1 for index in bars)
    for index in bars:
        spare -= -1 if kinds[index] == "RIGHT" else 1
        if kinds[index] == "BAR":
            closes = depth > 0 and depth - 1 + spare >= 0 and kinds[index - 1] != "LEFT"
            kinds[index] = "RIGHT" if closes else "LEFT"
        depth += 1 if kinds[index] == "LEFT" else -1
