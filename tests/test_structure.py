"""Rules about the project as a whole."""

import ast
import re
import string
import subprocess
import sys
from pathlib import Path

import pytest

from optim_core import limits
from ravine.wording import ENGLISH, LANGUAGES, entries

ROOT = Path(__file__).parents[1]


def sources(*folders):
    for folder in folders:
        for path in (ROOT / folder).rglob("*.py"):
            yield path, ast.parse(path.read_text("utf-8"))


def imported(folder):
    names = set()
    for _, tree in sources(folder):
        for node in ast.walk(tree):
            if isinstance(node, ast.Import):
                names.update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                names.add(node.module)
    return {name.split(".")[0] for name in names}


def test_imports_point_one_way():
    assert not imported("optim_core") & {"ravine", "pages", "streamlit", "plotly"}
    assert not imported("ravine") & {"pages", "app", "tests", "benchmarks"}
    assert "optim_core" in imported("ravine")


def test_the_api_does_not_import_streamlit():
    script = """
import sys, ravine
ravine.run({"surface": {"id": "bowl"}, "runners": [{"optimizer": "gd"}]}).figure()
for name in ravine.__all__:
    getattr(ravine, name)
print("streamlit" in sys.modules)"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"


def test_nothing_evaluates_text():
    called = {
        node.func.id
        for _, tree in sources("optim_core", "ravine", "pages")
        for node in ast.walk(tree)
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name)
    }
    assert not called & {"eval", "exec", "compile", "__import__"}


def placeholders(text):
    return {name for _, name, _, _ in string.Formatter().parse(text) if name}


@pytest.mark.parametrize("language", set(LANGUAGES) - {ENGLISH})
def test_every_language_has_every_key_with_the_same_placeholders(language):
    english, other = entries(ENGLISH), entries(language)
    assert english.keys() - other.keys() == set()
    assert {
        key for key in english if placeholders(english[key]) != placeholders(other[key])
    } == set()


def test_every_key_in_the_source_has_wording():
    python = "".join(path.read_text("utf-8") for path, _ in sources("ravine", "pages"))
    scripts = "".join(path.read_text("utf-8") for path in (ROOT / "ravine").rglob("*.js"))
    keys = {
        *re.findall(r'words(?:\(\))?\(\s*"([\w.]+)"', python),
        *re.findall(r'\.say\(\s*"([\w.]+)"', scripts),
        *(
            f"error.{code}"
            for code in re.findall(r'ScenarioError\(\s*[^,()]+,\s*"([\w.]+)"', python)
        ),
    }
    assert len(keys) > 100
    assert keys - entries(ENGLISH).keys() == set()


def test_the_manual_states_every_limit():
    text = (ROOT / "docs/limits.md").read_text("utf-8")
    for name in filter(str.isupper, vars(limits)):
        value = getattr(limits, name)
        row = next(line for line in text.splitlines() if f"`{name}`" in line)
        assert f"| {value:,} |" in row, row
