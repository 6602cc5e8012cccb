"""What holds for every scene of every lesson. A new lesson's file is tested without more ado."""

import re
from functools import cache
from xml.etree import ElementTree

import numpy as np
import pytest

import ravine
from ravine.lessons.facts import holds, measure, written
from ravine.lessons.lesson import DECK, lessons
from ravine.lessons.telling import goal_state, placeholders, told
from ravine.stage import frame
from ravine.stage.edits import edited, runner_path
from ravine.wording import LANGUAGES, Words

SCENES = {
    f"{lesson.id}/{number}": scene
    for lesson in lessons().values()
    for number, scene in enumerate(lesson.scenes, 1)
}
RATES = np.logspace(-3, 1, 81)
NUMBER = re.compile(r"\d+(?:\.\d+)?(?:e-?\d+)?")


def scenes(having=lambda scene: True):
    return pytest.mark.parametrize("place", [key for key in SCENES if having(SCENES[key])])


@cache
def result_of(place):
    return ravine.run(SCENES[place].staged(Words()))


def offered(place, controls):
    """The controls on the scene's stage."""
    request = frame.Request(result_of(place).scenario, Words())
    sections = frame.build(request, {name: {"only": controls} for name in ("runners", "knobs")})
    runners, knobs = (sections[name].build() for name in ("runners", "knobs"))
    single = [member for control in knobs["main"] for member in control.get("members", [control])]
    return [*single, *(control for row in runners["rows"] for control in row["main"])]


def test_lessons_are_numbered_without_gaps():
    assert [lesson.number for lesson in lessons().values()] == list(range(1, len(lessons()) + 1))
    assert len(lessons()) >= 15
    assert DECK not in lessons()


@scenes()
def test_its_claims_hold(place):
    scene = SCENES[place]
    values = measure(scene.facts, result_of(place))
    assert scene.claims
    assert [claim for claim in scene.claims if not holds(claim, values)] == [], values


@scenes()
def test_it_is_told_in_full_in_every_language(place):
    scene, (lesson, number) = SCENES[place], place.split("/")
    english = scene.text["en"]
    for language in LANGUAGES:
        text, card = scene.text[language], told(lesson, int(number), language)
        assert text.keys() == english.keys()
        assert lessons()[lesson].text[language].keys() == lessons()[lesson].text["en"].keys()
        assert scene.answer <= len(text["choices"]) == len(english["choices"]) <= 4
        assert ("progress" in text) == bool(scene.goal)
        for key in ("ask", "explain", "try"):
            assert set(placeholders(text[key])) == set(placeholders(english[key])), key
            assert "—" not in card[key], "a figure has no value"
    assert "\\" not in "".join(ElementTree.fromstring(card["equation"]).itertext())


@scenes()
def test_a_figure_typed_into_the_prose_is_one_of_the_scenes_own_settings(place):
    """Any other must be a fact. 0, 1 and 2 belong to formulas, and 81 is the size of RATES."""
    scene, (lesson, number) = SCENES[place], place.split("/")
    earlier = lessons()[lesson].scenes[: int(number)]
    settings = [result_of(place).scenario.to_dict(), [each.scenario for each in earlier]]
    settings += [
        scene.goal and scene.goal.needs,
        [(f.step, f.changes) for f in scene.facts.values()],
    ]
    known = {0, 1, 2, *map(float, NUMBER.findall(str(settings)))} | ({81} if scene.tuned else set())
    for text in scene.text.values():
        prose = " ".join([text["ask"], text["explain"], text["try"], *text["choices"]])
        assert set(map(float, NUMBER.findall(prose))) - known == set()


@scenes()
def test_each_control_that_it_names_exists(place):
    assert SCENES[place].controls
    for name in SCENES[place].controls:
        assert offered(place, [name]), name


@scenes(lambda scene: scene.goal)
def test_its_goal_is_unmet_at_first_and_reached_with_the_controls_offered(place):
    scene, before = SCENES[place], result_of(place)
    assert not goal_state(scene, before, Words())["met"]

    def by_style(path):
        return re.sub(r"runners\.(\d+)", lambda at: runner_path(runners[int(at[1])]), path)

    runners = before.scenario.runners
    unused = {by_style(path): value for path, value in scene.goal.solution.items()}
    for control in offered(place, scene.controls):
        values = {unused.pop(path, None) for path in control.get("paths", [control["path"]])}
        assert len(values) == 1, "one slider sets all its paths alike"
        if (value := values.pop()) is not None and "range" in control:
            assert control["range"][0] <= value <= control["range"][1]
    assert unused == {}
    solved = edited(before.scenario.to_dict(), list(scene.goal.solution.items()))
    assert goal_state(scene, ravine.run(solved), Words())["met"]


@scenes(lambda scene: scene.goal)
def test_its_goal_can_be_judged_at_both_ends_of_every_slider(place):
    scene = SCENES[place]
    for control in offered(place, scene.controls):
        for value in control.get("range", []):
            changes = [(path, value) for path in control.get("paths", [control["path"]])]
            result = ravine.run(edited(result_of(place).scenario.to_dict(), changes))
            assert not re.search("nan|inf", goal_state(scene, result, Words())["progress"])


@scenes(lambda scene: scene.tuned)
def test_a_tuned_rate_is_the_best_of_81(place):
    scenario = result_of(place).scenario

    def score(runner, rate):
        tried = runner.but(params=runner.params | {"lr": rate})
        (run,) = ravine.run(scenario.but(runners=[tried])).runners
        if SCENES[place].tuned == "loss":
            return run.loss[-1]
        return (
            np.flatnonzero(run.loss >= 1e-6 * run.loss[0])[-1] + 1 if run.loss[-1] < 1 else np.inf
        )

    for runner in scenario.runners:
        nearest = RATES[np.abs(RATES - runner.params["lr"]).argmin()]
        assert runner.params["lr"] == pytest.approx(nearest, rel=2e-3)
        assert score(runner, nearest) == min(score(runner, rate) for rate in RATES)


def test_the_warning_about_generalization_is_given_once():
    for language, word in (("en", "generaliz"), ("zh", "泛化")):
        assert sum(word in str(scene.text[language]) for scene in SCENES.values()) == 1


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        ("1 < a <= 3", True),
        ("1 < a < 3", False),
        ("-1 < a = 3", True),
        ("a ~ 3.05", True),
        ("a ~ 3.1", False),
        ("end = saddle", True),
        ("end = converged", False),
        ("never <= 1e9", False),
        ("a", False),
    ],
)
def test_claims_are_chains_of_comparisons(claim, expected):
    assert holds(claim, {"a": 3, "end": "saddle", "never": np.inf}) is expected


def test_figures_are_written_as_prose_has_them():
    figures = [written(1234), written(-1673.4, 4), written(0.04794, 2), written(np.inf)]
    assert figures == ["1234", "−1673", "0.048", "—"]
    assert [written(1e-6), written(-2.5e8)] == ["10⁻⁶", "−2.5\u00a0×\u00a010⁸"]
