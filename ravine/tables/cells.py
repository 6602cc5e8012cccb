"""What one cell holds: a number as people write it, nothing, or text."""

import re
from typing import NamedTuple

from ravine.errors import ScenarioError, quoted

Cell = str | float  # a workbook's numbers arrive as numbers

# Not NFKC, which would turn 10² into 102.
_TO_ASCII = str.maketrans(
    {chr(code + 0xFEE0): chr(code) for code in range(0x21, 0x7F)}
    | dict.fromkeys("−–—‐‑‒﹣", "-")
    | dict.fromkeys("\u00a0\u2007\u2009\u202f\u3000", " ")
    | dict.fromkeys("\ufeff\u200b\u200e\u200f\u202a\u202c\u2060", "")
    | {"’": "'", "。": ".", "￥": "¥"}
)
_MISSING = re.compile(
    r"|[-.?/*]+|n\.?/?[ad]\.?|-?nan|<na>|null|none|nil|missing|\\n|#[a-z/0]+[!?]|#n/a|无|空|缺失?|缺测",
    re.IGNORECASE,
)
_CURRENCY = r"(?:US|HK|R)?[$€£¥₹₩]|USD|EUR|GBP|CNY|RMB|CHF"
_NUMBER = re.compile(
    rf"""'?(?P<sign>[-+]?)\ ?(?:(?:{_CURRENCY})\ ?)?(?P<late_sign>-?)
    (?P<digits>[.,]?[0-9]+(?:[.,'\ ][0-9]+)*\.?)
    (?:(?:[eED]|\ ?[×x*]\ ?10\^)(?P<exponent>[-+]?[0-9]{{1,4}}))?
    (?P<last_sign>-?)\ ?(?:{_CURRENCY})?
    (?P<unit>[%‰]|(?![eE]$)(?:°|[℃℉]|[^\W\d_²³¹⁰-⁹¼-¾])(?:[^\W\d_]|[/·°]){{0,7}})?""",
    re.VERBOSE,
)
_WITH_DECIMAL = {
    mark: re.compile(
        rf"(?:[0-9]*|[1-9][0-9]{{0,2}}(?:[{group}' ][0-9]{{3}})+"
        rf"|[1-9][0-9]?(?:{re.escape(group)}[0-9]{{2}})+[{group}][0-9]{{3}})"  # 12,34,567 in India
        rf"(?:[{mark}][0-9]*)?"
    )
    for mark, group in (".,", ",.")
}
_TO_PLAIN = {".": str.maketrans("", "", ",' "), ",": str.maketrans(",", ".", ".' ")}
_POWERS = {"%": -2, "‰": -3}
# Numbers as programs write them. The first form could also be thousands. Only for speed.
_PLAIN = re.compile(r"-?(?:[1-9]\d{0,2}([.,])\d{3}|\d+(?:([.,])\d+)?(?:[eE][-+]?\d{1,4})?)", re.A)
_MONTH = re.compile(r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*", re.I)


class Number(NamedTuple):
    """A cell's value under each decimal mark, or None where that mark cannot be meant."""

    with_point: float | None
    with_comma: float | None
    unit: str = ""


def tidy(cell: Cell) -> str:
    if not isinstance(cell, str):
        return f"{cell:.15g}"
    return (cell if cell.isascii() else cell.translate(_TO_ASCII)).strip()


def is_missing(cell: Cell) -> bool:
    return isinstance(cell, str) and bool(_MISSING.fullmatch(tidy(cell)))


def is_text(cell: Cell) -> bool:
    return not number(cell) and not is_missing(cell)


def number(cell: Cell) -> Number | None:
    if not isinstance(cell, str):
        return Number(cell, cell)
    if plain := _PLAIN.fullmatch(cell):
        value = float(cell.replace(",", "."))
        other = float(cell.replace(plain[1], "")) if plain[1] else None if plain[2] else value
        return Number(other, value) if "," in cell else Number(value, other)
    text = tidy(cell)
    if text.startswith('="') and text.endswith('"'):  # how exports keep Excel from reformatting
        text = text[2:-1]
    if text.startswith("(") and text.endswith(")"):  # an accountant's minus
        text = "-" + text[1:-1]
    if not (match := _NUMBER.fullmatch(text)):
        return None
    sign, late_sign, digits, exponent, last_sign, unit = match.groups("")
    sign += late_sign + last_sign
    if len(sign) > 1 or (unit and (last_sign or _MONTH.fullmatch(unit))):
        return None
    power = int(exponent or 0) + _POWERS.get(unit, 0)
    point, comma = (
        float(f"{sign}{digits.translate(_TO_PLAIN[mark])}e{power}")
        if form.fullmatch(digits)
        else None
        for mark, form in _WITH_DECIMAL.items()
    )
    if exponent and point is not None and comma is not None and point != comma:
        point, comma = (point, None) if "." in digits else (None, comma)  # no thousands in 1.234e5
    return None if point is None and comma is None else Number(point, comma, unit)


def count_numbers(cells: list[Cell]) -> int:
    return sum(number(cell) is not None for cell in cells)


def fault(code: str, /, **details: Cell) -> ScenarioError:
    shown = {k: quoted(v.strip()) if isinstance(v, str) else v for k, v in details.items()}
    return ScenarioError("data", f"table.{code}", None, **shown)
