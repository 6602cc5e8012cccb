import json
import subprocess
import sys
from urllib.parse import parse_qs, urlsplit

import pytest

import ravine
from optim_core.optimizer import catalogue
from ravine import links
from ravine.cli import main
from ravine.gallery import gallery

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
