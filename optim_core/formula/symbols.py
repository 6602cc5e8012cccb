"""The punctuation and LaTeX commands that the scanner knows, as tables."""

import re

from optim_core.formula.names import GREEK


def _table(*rows: tuple[str, str, str]) -> dict[str, tuple[str, str]]:
    return {typed: (kind, text) for kind, text, spellings in rows for typed in spellings.split()}


# A spelling's kind of token and canonical text.
SYMBOLS = _table(
    ("PLUS", "+", "+"),
    ("MINUS", "-", "-"),
    ("TIMES", "*", r"* .* \cdot \times \ast \odot \circ \bullet"),
    ("OVER", "/", r"/ ./ \div \oslash"),
    ("POWER", "^", "^ ** .^ .**"),
    ("COMMA", ",", ","),
    ("COLON", ":", ":"),
    ("AT", "@", "@"),
    ("ARROW", "->", r"-> => \mapsto \to \rightarrow"),
    ("BREAK", ";", ";"),
    ("NEWLINE", "", r"\\"),
    ("ASSIGN", "=", r"= := <- \leftarrow \gets \coloneqq \triangleq \equiv"),
    *(("ASSIGN", f"{operator}=", f"{operator}=") for operator in "+-*/"),
    ("OPEN", "(", "("),
    ("CLOSE", "(", ")"),
    ("OPEN", "[", r"[ \lbrack"),
    ("CLOSE", "[", r"] \rbrack"),
    ("OPEN", "{", r"{ \{ \lbrace"),
    ("CLOSE", "{", r"} \} \rbrace"),
    ("BAR", "abs", r"| \vert \mid"),
    ("LEFT", "abs", r"\lvert \left| \left\vert \bigl| \Bigl|"),
    ("RIGHT", "abs", r"\rvert \right| \right\vert \bigr| \Bigr|"),
    ("LEFT", "floor", r"⌊ \lfloor"),
    ("RIGHT", "floor", r"⌋ \rfloor"),
    ("LEFT", "ceil", r"⌈ \lceil"),
    ("RIGHT", "ceil", r"⌉ \rceil"),
    ("FRACTION", "", r"\frac \dfrac \tfrac \cfrac"),
    ("FUNCTION", "sqrt", "√"),
    ("FUNCTION", "cbrt", "∛"),
    ("REFUSED", "formula_vector", r"‖ ∥ \| \Vert \lVert \rVert ∑ ∏ ⊤ \sum \prod \top .T"),
    ("REFUSED", "formula_condition", r"< > <= >= != ≤ ≥ ? \begin{cases}"),
    ("REFUSED", "formula_equation", "=="),
    ("REFUSED", "formula_remainder", "% //"),
    ("REFUSED", "formula_not_finite", "∞"),
)
SYMBOL = re.compile(
    "|".join(
        re.escape(typed) + ("(?![A-Za-z])" if typed[-1].isalpha() else "")
        for typed in sorted(SYMBOLS, key=len, reverse=True)
    )
)

# Spacing, sizing, comments and library prefixes say nothing about the function.
IGNORED = re.compile(
    r"""[^\S\n]+ | [$&~`“”] | \\[,;:!\ ()\[\]] | (?:\\|\.\.\.)[^\S\n]*\n+ | \#.*
    | \\(?:left|right|[bB]igg?[lr]?|q?quad|displaystyle|textstyle|limits|nonumber)(?![A-Za-z])
    | \\(?:begin|end)\{(?:align|aligned|equation|gather|gathered|split)\*?\}
    | \\(?:tag|label)\{[^{}]*\} | \"\"\"[\s\S]*?\"\"\" | \"
    | (?:(?:np|numpy|jnp|jax|torch|tf|math|Math|sympy|sp|scipy|special|nn|functional|F|self)\.)+
      (?=[A-Za-z])
    | (?::|->)\s*(?:float|(?:np\.)?ndarray|(?:torch\.)?Tensor)\b
    | std::""",
    re.VERBOSE,
)
# The same at the start of a statement only: elsewhere % and // may be a remainder and a quotient.
LEAD_IN = re.compile(
    r"""(?:%|//|import\ |from\ \S+\ import\ |@[A-Za-z]).*
    | (?:return|def|let|const|plot|[Mm]inimi[sz]e)(?![A-Za-z_0-9])[^\S\n]*:? | 最小化[^\S\n]*:?
    | \\(?:text|mathrm|operatorname)\{\s*[Mm]inimi[sz]e\s*:?\s*\}
    | (?:\\?arg\s*)?\\?min(?:\\limits)?_(?:\{(?:[^{}]|\{[^{}]*\})*\}|\\?[^\W_]+)
    | \\underset\{(?:[^{}]|\{[^{}]*\})*\}\{\\min\} | \A= | min\ (?=\([^,]*\Z)
    | (?:\\?arg\s*)?\\?[Mm]in(?::|[^\S\n]+(?=[^\s(\[{\\=])|(?=\s*\\q?quad))""",
    re.VERBOSE,
)
FULL_STOP = re.compile(r"\.(?=(?:[\s$]|\\q?quad|\\[,\])])*\Z|[^\S\n]*\n)")
# What copying a formula from Wikipedia gives.
WRAPPED = re.compile(r"\s*\{\\displaystyle([\s\S]*)\}\s*")
MAXIMIZE = re.compile(r"\\?[Mm]ax(?=[_:]\W|_[xw]\s|[^\S\n]+[^\s(\[{\\=])")
WHERE = re.compile(r"(?:\\text\{\s*(?:where|with)\s*\}|(?:where|with)(?=\s)|其中):?|,\s*\\q?quad")
NUMBER = re.compile(r"(?:[0-9]+(?:_[0-9]{3})*\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")
LAMBDA = re.compile(r"lambda(?=\s+[A-Za-z_][\w\s,=.]*:(?!=))")
LOG_WITH_BASE = re.compile(r"\\?[Ll]og\s*_")
ROOT_WITH_DEGREE = re.compile(r"\\sqrt(?=\s*\[)")
METHOD = re.compile(r"\.([a-z][a-z0-9]*)(?=\()")
BOUND = re.compile(r"(?:a_)?(min|max)\s*=")
GRADIENT = re.compile(
    r"""(?:∇|\\nabla)\s*(?:_\s*(?:\{(?:[^{}]|\{[^{}]*\})*\}|\\[a-z]+|\w)\s*)?
      (?:(?:[fFJLEl]|\\ell|\\mathcal\s*\{?L\}?|loss)(?:_[tk])?(?![A-Za-z]))?
    | f' | (?:grad_?f|gradient|grad|df)(?!\w) | \\(?:text|mathrm|operatorname)\{grad\}
    | (?:g|grad_fn|(?:compute|evaluate|eval|get)_grad(?:ient)?)(?=[^\S\n]*(?:\\left)?\()""",
    re.VERBOSE,
)
OPENING = re.compile(r"\s*(?:\\(?:left|[bB]igg?l?)\s*)?[(\[]")

# The parts of a name.
DECORATION = re.compile(
    r"\\(?:(?:wide|over)?(hat|bar|tilde)|math(?:rm|bf|it|sf|tt|cal)|boldsymbol|bm|vec"
    r"|text(?:rm|bf|it|tt)?|operatorname\*?)(?![A-Za-z])\s*(\{?)\s*"
)
WORD = re.compile(r"[A-Za-z](?:[A-Za-z0-9]|\\?_(?=[A-Za-z0-9]))*")
LETTERS = re.compile(r"[A-Za-z]+")
DIFFERENCE = re.compile(r"Δ|\\Delta\s*")
SINGLE = re.compile(rf"\\([A-Za-z]+)|([{''.join(GREEK.values())}][0-9]*|[A-Za-z])")
SUBSCRIPT = re.compile(
    r"""[^\S\n]*_[^\S\n]*(?: \{((?:[^{}]|\{[^{}]*\})*)\} | \(([^()]*)\)
    | ([0-9]+ | \\[A-Za-z]+ | [A-Za-z](?=[xy]+(?![A-Za-z])) | [A-Za-z]+ | [α-ω]) )""",
    re.VERBOSE,
)
STEP_INDEX = re.compile(r"(?:_(?=[tkn][+-]1(?![\w.]))|\[(?=[tkn](?:[+-]1)?\]))(.(?:[+-]1)?)\]?")
INDEX = re.compile(r"\[\s*(?:(?::|\.\.\.)\s*,\s*)?([0-9]+)\s*\]|\[\[([0-9]+)\]\]|\(([0-9])\)")
