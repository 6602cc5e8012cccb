import json
import subprocess
import sys
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest

import ravine
from optim_core.optimizer import catalogue
from ravine import links
from ravine.cli import main
from ravine.gallery import gallery
from ravine.scene import default_scenario

SCENARIO = {
    "surface": {"formula": "0.1*x^2 + 2*y^2"},
    "start": [-5, -2],
    "steps": 20,
    "runners": [{"optimizer": "momentum", "params": {"lr": 0.6, "rho": 0.5}}],
}


@pytest.fixture
def saved(tmp_path):
    def save(content, name="scenario.json"):
        (tmp_path / name).write_text(content if isinstance(content, str) else json.dumps(content))
        return str(tmp_path / name)

    return save


def test_run_reads_standard_input_and_prints_the_published_end_point():
    command = [sys.executable, "-m", "ravine", "run", "-", "--json"]
    done = subprocess.run(command, input=json.dumps(SCENARIO), capture_output=True, text=True)
    end = json.loads(done.stdout)["runners"][0]["path"][-1]
    assert end == pytest.approx([0.007188, 0.002553], abs=1e-6)  # Dive into Deep Learning


def test_run_prints_a_table_in_which_labels_cannot_steer_the_terminal(saved, capsys):
    runner = {"optimizer": "gd", "params": {"lr": 0.6}, "label": "mine\x1b[2J"}
    assert main(["run", saved(SCENARIO | {"runners": [runner]}), "--lang", "zh"]) == 0
    printed = capsys.readouterr().out
    assert "diverged: 正在发散" in printed
    assert "-1673.37" in printed
    assert "\x1b" not in printed


def test_the_cli_and_the_api_draw_the_same_batches_and_noise(saved, capsys):
    runners = [{"optimizer": "adam", "batch_size": 7}]
    scenario = {"surface": {"id": "linear_fit"}, "seed": 5, "noise": 0.1, "runners": runners}
    main(["run", saved(scenario), "--json"])
    assert json.loads(capsys.readouterr().out) == ravine.run(scenario).to_dict()


def test_run_fits_a_table_and_counts_what_it_left_out(saved, capsys):
    scenario = {"surface": {"id": "linear_fit"}, "runners": [{"optimizer": "newton"}]}
    table = saved("name;a;b;c\np;1;9;5,5\nq;2;9;8,5\nr;3;9;\ns;4;9;14,5\n", "table.csv")
    assert main(["run", saved(scenario), "--data", table, "--columns", "a", "c", "--json"]) == 0
    printed = capsys.readouterr()
    assert json.loads(printed.out)["runners"][0]["path"][-1] == pytest.approx([3, 2.5])
    assert "line 4" in printed.err


def test_link_prints_the_resolved_scenario(saved, capsys):
    main(["link", saved(SCENARIO), "--base", "https://example.org/ravine/"])
    link = urlsplit(capsys.readouterr().out.strip())
    assert link[:3] == ("https", "example.org", "/ravine/")
    assert links.decode(parse_qs(link.query)["s"][0]) == ravine.run(SCENARIO).scenario


def test_list_names_everything(capsys):
    main(["list"])
    names = {line.split()[0] for line in capsys.readouterr().out.splitlines()}
    assert names >= {*catalogue(), *gallery()}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (SCENARIO | {"steps": "many"}, "steps: "),
        ('{"surface": {', "cut off"),
        (None, "Cannot read"),
    ],
)
def test_bad_input_is_one_line_and_exit_2(saved, capsys, content, cause):
    assert main(["run", saved(content) if content else "no-such-file.json"]) == 2
    printed = capsys.readouterr()
    assert not printed.out
    assert cause in printed.err
    assert printed.err.count("\n") == 1


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["run", "-", "--data", "-"], "already holds the scenario"),
        (["run", "-", "--columns", "a", "b"], "--data"),
    ],
)
def test_options_that_cannot_work_together_are_named(options, cause, capsys):
    assert main(options) == 2
    assert cause in capsys.readouterr().err


def test_an_export_does_not_replace_its_own_table(saved, capsys):
    table = saved("x,y\n1,2\n3,5\n", "table.csv")
    fit = saved(SCENARIO | {"surface": {"id": "linear_fit"}})
    assert main(["export", fit, "--data", table, "-o", table]) == 2
    assert Path(table).read_text() == "x,y\n1,2\n3,5\n"


def test_a_saved_scene_on_another_table_says_what_it_keeps(saved, capsys):
    scene = saved(default_scenario("linear_fit").to_dict())
    assert main(["run", scene, "--data", saved("x\x1b[2J,y\n1,2\n3,5\n", "table.csv")]) == 0
    told = capsys.readouterr().err
    assert "own window, start and learning rates" in told
    assert "\x1b" not in told


def test_a_window_may_have_negative_exponent_forms(saved, capsys):
    window = ["--window", "-1e-3", "1e-3", "-1", "1"]
    assert main(["map", saved(SCENARIO), *window, "--resolution", "2", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["axes"][0]["values"] == [-5e-4, 5e-4]
