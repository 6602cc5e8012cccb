"""How names are spelled, compared and displayed."""

import re
from functools import lru_cache

GREEK = dict(
    zip(
        re.findall(
            r"\w+",
            "alpha beta gamma delta eps zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau "
            "upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Sigma Phi Psi Omega",
        ),
        "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΣΦΨΩ",
        strict=True,
    )
)
GREEK_SPELLINGS = (
    {name: name for name in GREEK}
    | {letter: name for name, letter in GREEK.items()}
    | {"epsilon": "eps", "varepsilon": "eps", "vartheta": "theta", "varphi": "phi"}
    | {"varrho": "rho", "lambda_": "lambda"}
)
_ACCENTS = {"hat": "\u0302", "bar": "\u0304", "tilde": "\u0303"}
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_PARTS = re.compile(r"([^\W\d_]+?)(?:_?(hat|bar|tilde))?(?:_?([0-9]+)|_(.+))?")
_DIFFERENCE = re.compile(r"Delta_((?:x|w|theta)(?:_.+)?)")
_TIMED = re.compile(r"(.+)_([tkn])([+-][0-9]{1,3})?")


def parts(name: str) -> tuple[str, str, str]:
    """The stem, accent and subscript: "m_hat_t" has all three."""
    match = _PARTS.fullmatch(name)
    if not match or (match[2] and len(match[1]) > 1 and match[1] not in GREEK_SPELLINGS):
        return name, "", ""
    return match[1], match[2] or "", match[3] or match[4] or ""


def joined(stem: str, subscript: str) -> str:
    if not subscript:
        return stem
    return stem + subscript if len(stem) > 1 and subscript.isdigit() else f"{stem}_{subscript}"


@lru_cache(maxsize=4096)
def canonical(spelling: str) -> str:
    """One name for all spellings of it: a1 and a_1 are "a_1"; β1 and beta_1 are "beta1"."""
    stem, accent, subscript = parts(spelling)
    return joined(joined(GREEK_SPELLINGS.get(stem, stem), accent), subscript)


def indexed(name: str) -> tuple[str, int] | None:
    """("x", 1) for "x_1" or "x[1]"."""
    match = re.fullmatch(r"([A-Za-z]+)[_\[]?([0-9]{1,6})\]?", name)
    return (match[1], int(match[2])) if match else None


def timed(name: str) -> tuple[str, int | None]:
    """("m", -1) for "m_t-1", which is how m_{t-1} is spelled; (name, None) with no step index."""
    match = _TIMED.fullmatch(name)
    return (match[1], int(match[3] or 0)) if match else (name, None)


def symbol_text(name: str) -> str:
    """The name in Unicode: "beta1" is β₁."""
    if match := _DIFFERENCE.fullmatch(name):
        return "Δ" + symbol_text(match[1])
    stem, accent, subscript = parts(name)
    text = GREEK.get(GREEK_SPELLINGS.get(stem, ""), stem) + _ACCENTS.get(accent, "")
    return text + subscript.translate(_LOWERED) if subscript.isdigit() else joined(text, subscript)


def symbol_latex(name: str) -> str:
    """The name in LaTeX: "beta1" is \\beta_{1}. Only letters, digits and _+-[] are let through."""
    if match := _DIFFERENCE.fullmatch(name):
        return r"\Delta " + symbol_latex(match[1])
    stem, accent, subscript = parts(name)
    if stem not in GREEK_SPELLINGS and len(stem) > 1 and len(subscript) > 1 and subscript.isalpha():
        return _word_latex(name)  # weight_decay is two words, not a word with a subscript
    latex = rf"\{accent}{{{_word_latex(stem)}}}" if accent else _word_latex(stem)
    return f"{latex}_{{{_word_latex(subscript)}}}" if subscript else latex


def _word_latex(word: str) -> str:
    if word in GREEK_SPELLINGS:
        name = GREEK_SPELLINGS[word]
        return r"\varepsilon" if name == "eps" else "\\" + name
    safe = re.sub(r"[^A-Za-z0-9_+\-\[\]]", "", word).replace("_", r"\_")
    return rf"\mathrm{{{safe}}}" if re.search("[A-Za-z]{2}|_", safe) else safe
