import csv
import io
import json

import pytest

from ravine.cli import main

SCENE = {
    "surface": {"formula": "0.1x^2 + 2y^2", "window": [-6, 3, -3, 3]},
    "start": [-5, -2],
    "steps": 300,
    "runners": [{"optimizer": "gd", "params": {"lr": 0.1}}, {"optimizer": "cg"}],
}


@pytest.fixture
def ravine(tmp_path, capsys):
    def call(command, *flags, scene=SCENE, code=0):
        file = tmp_path / "scene.json"
        file.write_text(json.dumps(scene))
        assert main([command, str(file), *map(str, flags)]) == code
        return capsys.readouterr()

    return call


def test_map_summarizes_a_curve_and_says_who_is_left_out(ravine):
    out, err = ravine("map", "--axes", "lr", "--window", 0.3, 0.7, "--linear", "--resolution", 10)
    assert out.splitlines()[1].split()[2:6] == ["50%", "50%", "0%", "50%"]
    assert out.split()[-1] == "lr=0.44"
    assert "no learning rate" in err


def test_map_prints_a_row_for_each_cell(ravine):
    flags = ("--csv", "--resolution", 2, "--runners", 0, "--window", -4, 0, 0, 8)
    rows = list(csv.DictReader(io.StringIO(ravine("map", *flags, scene=SCENE | {"steps": 1}).out)))
    cells = [(float(row["x"]), float(row["y"])) for row in rows]
    assert cells == [(-3, 2), (-1, 2), (-3, 6), (-1, 6)]
    expected = [0.1 * (0.98 * x) ** 2 + 2 * (0.6 * y) ** 2 for x, y in cells]
    assert [float(row["loss"]) for row in rows] == pytest.approx(expected)


def test_map_prints_json_and_refuses_bad_options(ravine):
    listed = json.loads(
        ravine("map", "--json", "--resolution", 2, scene=SCENE | {"steps": 600}).out
    )
    assert [runner["shares"]["best"] for runner in listed["runners"]] == [1, 1]
    assert "resolution" in ravine("map", "--resolution", 9999, code=2).err


def test_tune_states_its_terms_and_its_scenario_can_be_raced(ravine):
    lines = ravine("tune", "--budget", 150).out.splitlines()
    assert lines[0] == "Each gets 150 trials of 300 steps from this start."
    assert "Nothing to tune" in lines[3]
    assert "generalization" in lines[4]
    assert "泛化" in ravine("tune", "--lang", "zh").out
    tuned = json.loads(ravine("tune", "--scenario").out)
    assert json.loads(ravine("run", "--json", scene=tuned).out)["runners"][0]["settled_step"] <= 67
