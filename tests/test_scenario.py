"""What a scenario accepts, what it refuses and how, and its limits."""

import json
import subprocess
import sys

import numpy as np
import pytest

import ravine
from optim_core import limits
from ravine import ScenarioError
from ravine.result import runner_labels
from ravine.scenario import parse, read_json
from ravine.scene import resolve
from ravine.wording import LANGUAGES, Words

GD = {"optimizer": "gd", "params": {"lr": 0.1}}
BOWL = {"surface": {"formula": "x^2 + y^2"}, "start": [3, 4], "steps": 5, "runners": [GD]}
LONG_FORMULA = " + ".join(f"sin({k}x + y)^2/{k + 99}" for k in range(1, 99))


def with_runner(**fields):
    return BOWL | {"runners": [GD, fields]}


REFUSED = [
    (BOWL | {"step": 3}, "step", "not known"),
    ({"surface": BOWL["surface"]}, "runners", "missing"),
    (BOWL | {"version": 2, "new_field": 1}, "version", "Update Ravine"),
    (BOWL | {"steps": -1}, "steps", "least is 0"),
    (BOWL | {"steps": 2.5}, "steps", "whole number"),
    (BOWL | {"steps": 10**12}, "steps", "limit is 100,000"),
    (BOWL | {"start": [float("nan"), 0]}, "start[0]", "finite"),
    (BOWL | {"start": [1, 2, 3]}, "start", "limit is 2"),
    (BOWL | {"start": "here"}, "start", "list"),
    (BOWL | {"noise": float("inf")}, "noise", "finite"),
    (BOWL | {"runners": []}, "runners", "too few"),
    (BOWL | {"runners": [GD] * 25}, "runners", "limit is 24"),
    (BOWL | {"steps": 100_000, "repeats": 100}, "steps", "5,000,000"),
    (BOWL | {"surface": {}}, "surface", "either"),
    (BOWL | {"surface": {"id": "saddle", "formula": "x"}}, "surface", "either"),
    (BOWL | {"surface": {"id": "elipse"}}, "surface.id", "ellipse"),
    (
        BOWL | {"surface": {"id": "ellipse", "params": {"kappa": 0}}},
        "surface.params.kappa",
        "[1, ∞)",
    ),
    (BOWL | {"surface": {"formula": "x + foo(y)"}}, "surface.formula", "character 5"),
    (BOWL | {"surface": {"formula": "x+" * 3000}}, "surface.formula", "4,000"),
    (BOWL | {"surface": {"formula": "(" * 900 + "x" + ")" * 900}}, "surface.formula", "100"),
    (BOWL | {"surface": {"formula": "sqrt(-1 - x^2)"}}, "surface.formula", "no finite"),
    (BOWL | {"surface": {"formula": "x + 9^9^9"}}, "surface.formula", "no finite"),
    (BOWL | {"surface": {"formula": "log(1 - x) + y"}}, "start", "(3, 4)"),
    (BOWL | {"surface": {"formula": "x y", "window": [1, 1, 0, 1]}}, "surface.window", "greater"),
    (BOWL | {"surface": {"id": "saddle", "data": {}}}, "surface.data", "fitted to data"),
    (
        BOWL
        | {
            "surface": {"id": "linear_fit", "data": {"samples": 100_000}},
            "steps": 100_000,
            "runners": [GD] * 24,
        },
        "steps",
        "limit on work",
    ),
    (with_runner(optimizer="Adamm"), "runners[1].optimizer", "“adam”"),
    (with_runner(optimizer="adam", params={"beta_1": 0.9}), "runners[1].params", "“beta1”"),
    (with_runner(optimizer="adam", params={"beta1": 1}), "runners[1].params.beta1", "[0, 1)"),
    (with_runner(optimizer="gd", params={"lr": "fast"}), "runners[1].params.lr", "number"),
    (with_runner(optimizer="gd", batch_size=4), "runners[1].batch_size", "fitted to data"),
    (with_runner(optimizer="gd", rule="x -= g"), "runners[1].rule", "custom"),
    (with_runner(optimizer="gd", schedule="cosinus"), "runners[1].schedule.kind", "“cosine”"),
    (with_runner(optimizer="gd", clip=0), "runners[1].clip", "above 0"),
    (
        with_runner(optimizer="custom", rule="x -= g/9", schedule="cosine"),
        "runners[1].schedule",
        "lr",
    ),
    ([BOWL], "", "object"),
]


@pytest.mark.parametrize(
    ("scenario", "field", "cause"), REFUSED, ids=[f"{r[1]}:{r[2]}" for r in REFUSED]
)
def test_a_refusal_names_the_field_and_the_cause(scenario, field, cause):
    with pytest.raises(ScenarioError) as refusal:
        ravine.run(scenario)
    assert refusal.value.field == field
    assert cause in str(refusal.value)
    assert len({refusal.value.message(Words(language)) for language in LANGUAGES}) == len(LANGUAGES)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (json.dumps(BOWL).encode()[:-20], "cut off"),
        (b"", "cut off"),
        (b'{"steps": 3,\n "runners": [,]}', "line 2"),
        (b"\x89PNG\r\n\x1a\n\xff\xfe", "not JSON"),
        (b"[" * 10**6, "nested"),
        (b" " * (limits.FILE_BYTES + 1), "16 MB"),
    ],
    ids=["cut", "empty", "syntax", "binary", "nested", "large"],
)
def test_a_bad_file_names_its_fault(content, cause):
    with pytest.raises(ScenarioError, match=cause):
        read_json(content)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_opens_as_windows_editors_save_it(encoding):
    scenario = with_runner(optimizer="adam", label="自适应")
    text = json.dumps(scenario, ensure_ascii=False, indent=1).replace("\n", "\r\n")
    assert read_json(text.encode(encoding)) == scenario


def test_the_stated_limits_are_all_reachable_together():
    assert len(LONG_FORMULA) > 2000
    runners = [{"optimizer": name} for name in ("adam", "cg", "newton")] * 8
    scenario = parse({"surface": {"formula": LONG_FORMULA}, "steps": 100_000, "runners": runners})
    assert scenario.work < limits.WORK


def test_the_longest_run_is_whole():
    runner = {"optimizer": "gd", "params": {"lr": 1e-5}}
    (run,) = ravine.run(BOWL | {"steps": 100_000, "runners": [runner]}).runners
    np.testing.assert_allclose(run.path[:, 0], 3 * (1 - 2e-5) ** np.arange(100_001), rtol=1e-10)


def test_values_outside_a_sliders_range_are_allowed_if_valid():
    (_, run) = ravine.run(with_runner(optimizer="momentum", params={"lr": 50, "rho": 1.5})).runners
    assert run.path[1].tolist() == [3 - 50 * 6, 4 - 50 * 8]


def test_resolving_spells_out_every_value_once_and_for_all():
    given = {"surface": {"id": "saddle"}, "runners": [{"optimizer": "adam", "schedule": "step"}]}
    resolved = resolve(given)
    fields = resolved.to_dict()
    assert set(fields["runners"][0]["params"]) == {"lr", "beta1", "beta2", "eps", "bias_correction"}
    assert fields["runners"][0]["schedule"]["params"] == {"every": 50, "gamma": 0.5}
    assert {"window", "params"} <= set(fields["surface"])
    assert resolve(fields) == resolved
    assert ravine.run(fields).to_dict() == ravine.run(given).to_dict()


def test_a_result_is_strict_json_even_when_it_overflows():
    result = ravine.run(
        BOWL | {"steps": 500, "runners": [{"optimizer": "gd", "params": {"lr": 10}}]}
    )
    (run,) = json.loads(json.dumps(result.to_dict(), allow_nan=False))["runners"]
    # The loss is 25 * 19^(2t), and the largest double is 1.8e308.
    assert len(run["path"]) == len(run["loss"]) == 120
    assert run["outcome"] == "diverged"


def test_the_figure_holds_the_paths_and_escapes_labels():
    result = ravine.run(with_runner(optimizer="adam", label="<b>mine</b>"))
    path, _ = (trace for trace in result.figure().data if trace.name == "&lt;b&gt;mine&lt;/b&gt;")
    np.testing.assert_array_equal(path.x, result.runners[1].path[:, 0])


@pytest.mark.parametrize("starts", [[1, 2], [[1, 2, 3]], [["a", "b"]], [[0, 0], [1, np.nan]]])
def test_bad_starts_are_refused(starts):
    with pytest.raises(ScenarioError, match="starts"):
        ravine.endpoints(BOWL, starts)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
def test_refusals_need_little_memory():
    script = """
import resource, json, zlib, base64
import ravine
from ravine import links
from ravine.result import runner_labels
from ravine.scenario import read_json
gd = [{"optimizer": "gd"}]
ravine.run({"surface": {"id": "bowl"}, "runners": gd})
bomb = base64.urlsafe_b64encode(zlib.compress(b" " * 4_000_000, 9)).decode()
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 400 * 2**20,) * 2)
def run(surface={"id": "bowl"}, runners=gd, **fields):
    ravine.run({"surface": surface, "runners": runners, **fields})
for attempt in [
    lambda: run(steps=10**15),
    lambda: run(runners=gd * 10**6),
    lambda: run({"formula": "x+" * 10**7}),
    lambda: run({"id": "linear_fit", "data": {"samples": 10**10}}),
    lambda: run({"id": "linear_fit", "data": {"points": [[0, 0]] * 10**6}}),
    lambda: links.decode(bomb),
    lambda: read_json(b"0," * 10**7),
]:
    try:
        attempt()
    except ravine.ScenarioError as error:
        print(error.code)
"""
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    assert done.stdout.split() == [
        *("invalid.less_than_equal", "invalid.too_long", "invalid.string_too_long"),
        *("invalid.less_than_equal", "invalid.too_long", "link_damaged", "file_too_large"),
    ]


def test_a_scenario_that_its_owner_changes_runs_as_changed():
    typed = BOWL | {"surface": {"formula": "(x - a)^2 + y^2"}, "steps": 1}
    scenario = ravine.run(typed).scenario
    assert ravine.run(scenario).runners[0].path[1, 0] == pytest.approx(3 - 0.2 * (3 - 1))
    scenario.surface.params["a"] = 5
    assert ravine.run(scenario).runners[0].path[1, 0] == pytest.approx(3 - 0.2 * (3 - 5))
    scenario.runners[0].params["lr"] = -1
    with pytest.raises(ScenarioError, match="valid range"):
        ravine.run(scenario)


def test_a_surface_too_costly_to_draw_is_refused_even_without_steps():
    model = "+".join(f"sin({k}.1 a x + b)" for k in range(119))
    with pytest.raises(ScenarioError, match="Drawing this surface"):
        parse(BOWL | {"surface": {"model": model, "data": {"samples": 100_000}}, "steps": 0})


def test_endpoints_keeps_to_the_limits():
    with pytest.raises(ScenarioError, match="limit on work"):
        ravine.endpoints(BOWL | {"steps": 100_000}, np.zeros((2**20, 2)))
    with pytest.raises(ScenarioError, match=r"starts\[1\].*at most 1e\+100"):
        ravine.endpoints(BOWL, [[0, 0], [1e300, 0]])


def test_numbered_names_avoid_a_label_that_looks_like_one():
    runners = [GD, GD, GD | {"label": "Gradient descent 1"}]
    labels = runner_labels(parse(BOWL | {"runners": runners}), Words())
    assert labels == [f"Gradient descent {number}" for number in (2, 3, 1)]
