"""The command, the table, the scenario file and the player's page."""

import csv
import importlib.util
import io
import json
import subprocess
import sys

import pytest
from bs4 import BeautifulSoup

import ravine
from ravine.cli import main
from ravine.export import Job, player, table
from ravine.server import assets
from ravine.wording import Words

SCENE = {
    "surface": {"formula": "x^2 + y^2"},
    "start": [1 / 3, 2],
    "steps": 2,
    "runners": [{"optimizer": "gd", "params": {"lr": 0.25}, "label": '动量, "甲"'}],
}
MARKUP = '</script></title><img src="x">"&amp;'


@pytest.fixture
def scene(tmp_path):
    (path := tmp_path / "scene.json").write_text(json.dumps(SCENE))
    return str(path)


def rows(**fields):
    content = Job(ravine.run(SCENE | fields), Words()).render("csv")[0]
    assert content.startswith(b"\xef\xbb\xbf")
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))


@pytest.mark.parametrize(
    ("name", "beginning"),
    [
        ("a.PNG", b"\x89PNG"),
        ("a.svg", b"<?xml"),
        ("a.gif", b"GIF89a"),
        ("a.html", b"<!doctype html>"),
        ("a.csv", b'\xef\xbb\xbf"runner"'),
        ("a.py", "# 用 PyTorch".encode()),
        ("a.json", b"{"),
    ],
)
def test_the_extension_is_the_format(scene, tmp_path, name, beginning):
    assert main(["export", scene, "-o", str(tmp_path / name), "--lang", "zh"]) == 0
    assert (tmp_path / name).read_bytes().startswith(beginning)
    assert {path.name for path in tmp_path.iterdir()} == {name, "scene.json"}


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("a.docx", "“.docx”"),
        ("a", "needs an extension"),
        ("nowhere/a.png", "Cannot write"),
        ("scene.json/a.png", "Cannot write"),
        ("folder.png", "a folder"),
        ("a" * 300 + ".csv", "Cannot write"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_output_is_named(scene, tmp_path, capsys, name, cause):
    (tmp_path / "folder.png").mkdir()
    assert main(["export", scene, "-o", str(tmp_path / name)]) == 2
    assert cause in capsys.readouterr().err
    assert len(list(tmp_path.iterdir())) == 2


def test_mp4_says_what_it_needs(scene, tmp_path, capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "imageio_ffmpeg", None)
    assert importlib.util.find_spec("imageio_ffmpeg") is None
    assert main(["export", scene, "-o", str(tmp_path / "a.mp4")]) == 2
    assert "pip install imageio-ffmpeg" in capsys.readouterr().err


@pytest.mark.parametrize(("fault", "status"), [(KeyboardInterrupt, 130), (OSError(28, "Full"), 2)])
def test_a_failed_export_leaves_the_old_file(scene, tmp_path, monkeypatch, fault, status):
    def half(_job, out):
        out.write(b"half")
        raise fault

    monkeypatch.setattr(table, "write_csv", half)
    (old := tmp_path / "old.csv").write_text("old")
    assert main(["export", scene, "-o", str(old)]) == status
    assert old.read_text() == "old"
    assert len(list(tmp_path.iterdir())) == 2


def test_a_replaced_file_keeps_its_permissions_and_links(tmp_path):
    (old := tmp_path / "old.csv").touch(0o600)
    (tmp_path / "link.csv").symlink_to(old)
    ravine.run(SCENE).export(tmp_path / "link.csv")
    assert old.stat().st_size
    assert old.stat().st_mode & 0o777 == 0o600


def test_nothing_heavy_is_imported_for_a_table(scene, tmp_path):
    check = "import sys, ravine.cli; ravine.cli.main(sys.argv[1:]); print(*sys.modules)"
    command = [sys.executable, "-c", check, "export", scene, "-o", tmp_path / "a.csv"]
    loaded = set(subprocess.check_output(command, text=True).split())
    assert "ravine.export.table" in loaded
    assert not loaded & {"matplotlib", "streamlit", "plotly"}


def test_the_table_has_every_digit():
    found = rows()
    assert [float(row["x"]) for row in found] == [1 / 3, 1 / 6, 1 / 12]
    assert [(row["runner"], row["step"], row["y"]) for row in found][-1] == (
        '动量, "甲"',
        "2",
        "0.5",
    )
    assert float(found[0]["loss"]) == pytest.approx(4 + 1 / 9, rel=1e-15)


def test_the_table_has_every_seed_and_only_finite_numbers():
    assert [row["seed"] for row in rows(noise=1, seed=7, repeats=2)] == [*"777888"]
    wild = rows(steps=999, noise=1, repeats=2, runners=[{"optimizer": "gd", "params": {"lr": 9}}])
    assert 1e300 < max(float(row["loss"]) for row in wild) < float("inf")
    assert "nan" not in str(wild)


@pytest.mark.parametrize("label", ["=1+1", "+A1", "-A1", "@SUM(A1)", " \t=1+1", "\r=1", "＝1+1"])
def test_a_label_is_no_spreadsheet_formula(label):
    assert rows(runners=[{"optimizer": "gd", "label": label}])[0]["runner"] == f"'{label}"


def test_the_scenario_file_spells_everything_out():
    points = [[k / 7, k % 5] for k in range(3000)]
    given = {"surface": {"model": "a x + b", "data": {"points": points}}, "steps": 5}
    result = ravine.run(given | {"runners": [{"optimizer": "adam"}]})
    saved = json.loads(Job(result, Words()).render("json")[0])
    assert saved["surface"]["data"]["points"] == points
    assert saved["runners"][0]["params"].keys() >= {"lr", "beta1"}
    assert ravine.run(saved).to_dict() == result.to_dict()


def test_the_player_follows_imports():
    found = player.modules(["parts/transport.js"])
    original = (assets.STATIC / "parts" / "transport.js").read_text("utf-8")
    assert found["parts/transport.js"] == original.replace('"../', '"ravine/')
    assert "dom.js" in found
    assert "mount.js" not in found


def test_a_notebook_shows_the_player_with_labels_as_text():
    result = ravine.run(SCENE | {"runners": [{"optimizer": "gd", "label": MARKUP}]})
    (frame,) = BeautifulSoup(result._repr_html_(), "html.parser").find_all()
    page = BeautifulSoup(frame["srcdoc"], "html.parser")
    assert "allow-same-origin" not in frame["sandbox"]
    assert page.title.string.startswith("x^2 + y^2")
    assert not page.select("img, script[src]")
    assert "default-src 'none'" in page.select_one("meta[http-equiv]")["content"]


def test_a_notebook_shows_a_huge_race_as_a_picture():
    result = ravine.run(SCENE | {"steps": 100_000, "runners": SCENE["runners"] * 4})
    assert result._repr_html_().startswith('<img src="data:image/png')
