"""A short PyTorch script that repeats a race in float64, and says where it cannot."""

import textwrap
from collections.abc import Iterator
from typing import BinaryIO

import numpy as np

from optim_core.formula import Reading
from ravine.export import Job
from ravine.export.expressions import Term, Writer, identifiers, number
from ravine.export.torch_optimizers import Counterpart, counterpart, schedule_factor
from ravine.result import optimizer_name, runner_labels
from ravine.scenario import Runner

_WIDTH = 96
_STEEP_AT_ZERO = ("sqrt", "cbrt")


def _comment(text: str) -> list[str]:
    """Only for our own words: a user's text could end a comment."""
    return [f"# {line}" for line in textwrap.wrap(text, _WIDTH)]


def _indented(lines: list[str], depth: int = 1) -> list[str]:
    return textwrap.indent("\n".join(lines), "    " * depth).split("\n")


def _body(reading: Reading, symbols: dict[str, str], result: str) -> list[str]:
    terms = {name: Term(source) for name, source in symbols.items()}
    writer = Writer(reading.graph, [reading.root], terms)
    last = result.format(writer.expression(reading.root))
    return _indented([*writer.lines, last])


def _column(name: str, values: np.ndarray) -> list[str]:
    numbers = values.tolist()
    per_line = max(1, _WIDTH // (2 + max(len(repr(value)) for value in numbers[:500])))
    rows = (numbers[first : first + per_line] for first in range(0, len(numbers), per_line))
    return [f"{name} = torch.tensor([", *(f"    {repr(row)[1:-1]}," for row in rows), "])"]


class Script:
    def __init__(self, job: Job) -> None:
        self.result, self.scenario, self.words = job.result, job.result.scenario, job.words
        self.data = job.result.scene.ground.dataset
        runners = self.scenario.runners
        self.counterparts = [counterpart(r, f"Rule{k}") for k, r in enumerate(runners, 1)]
        ported = [runner for runner, c in zip(runners, self.counterparts, strict=True) if c]
        self.batches = any(map(self._batch_size, ported))
        self.clips = any(runner.clip for runner in ported)
        self.schedules = {runner.schedule.kind for runner in ported if runner.schedule}
        self.classes = [c.definition for c in self.counterparts if c and c.definition]

    def notes(self) -> list[str]:
        words, spec, notes = self.words, self.scenario.surface, []
        for runner, found in zip(self.scenario.runners, self.counterparts, strict=True):
            if not found or found.definition:
                notes.append(self._lack(runner, found))
        if self.scenario.noise:
            notes.append(words("export.torch.noise"))
        if self.batches:
            notes.append(words("export.torch.batches"))
        readings = filter(None, (spec.reading, spec.loss_reading))
        if any(node.op in _STEEP_AT_ZERO for each in readings for node in each.graph.nodes):
            notes.append(words("export.torch.roots"))
        return list(dict.fromkeys(notes))

    def source(self) -> str:
        header = [self.words("export.torch.about"), *self.notes()]
        blocks = [
            [
                *(line for text in header for line in _comment(text)),
                "",
                *["import math", ""] * any("cosine" in kind for kind in self.schedules),
                "import torch",
                "",
                "torch.set_default_dtype(torch.float64)",
                f"START, STEPS = {list(self.scenario.start or ())}, {self.scenario.steps}",
                *self._loss(),
            ],
            *self.classes,
            self._loop(),
            self._race(),
        ]
        return "\n\n\n".join("\n".join(block) for block in blocks) + "\n"

    def _lack(self, runner: Runner, found: Counterpart | None) -> str:
        if runner.rule_text:
            return self.words("export.torch.own_rule")
        if runner.optimizer == "adam":
            return self.words("export.torch.uncorrected")
        key = "export.torch.written_out" if found else "export.torch.left_out"
        return self.words(key, name=optimizer_name(runner, self.words))

    def _batch_size(self, runner: Runner) -> int | None:
        size = runner.batch_size
        return size if size and size < len(self.result.scene.surface.samples or ()) else None

    def _loss(self) -> list[str]:
        spec, data = self.scenario.surface, self.data
        if not data or not spec.loss_reading:
            constants = spec.reading.graph.symbols(spec.reading.root)
            constants = [name for name in constants if name in spec.params]
            names = identifiers(constants, ["x", "y"])
            values = [f"{names[c]} = torch.tensor({number(spec.params[c])})" for c in constants]
            body = _body(spec.reading, names | {"x": "x", "y": "y"}, "return {}")
            return ["", "", "def loss(x, y):", *_indented(values) * bool(values), *body]
        inputs, targets = data.points[~data.held_out].T
        first, second = identifiers(spec.reading.variables, ["x"]).values()
        scaled = f"INPUTS = (INPUTS - {data.shift!r}) / {data.spread!r}"
        return [
            *_comment(self.words("export.torch.data")),
            *_column("INPUTS", inputs),
            *_column("TARGETS", targets),
            *[scaled] * bool(spec.data and spec.data.standardize),
            *("", "", f"def model({first}, {second}, x):"),
            *_body(spec.reading, {"x": first, "y": second, "input": "x"}, "return {}"),
            *("", "", "def loss(first, second, batch=slice(None)):"),
            "    p, y = model(first, second, INPUTS[batch]), TARGETS[batch]",
            *_body(spec.loss_reading, {"prediction": "p", "target": "y"}, "return torch.mean({})"),
        ]

    def _loop(self) -> list[str]:
        """It has only the lines that this race needs."""
        noise, batches, schedules = self.scenario.noise, self.batches, bool(self.schedules)
        gradient = [
            "optimizer.zero_grad()",
            f"loss(*point{', batch' * batches}).backward()",
            *["point.grad += noise"] * bool(noise),
            *["if clip:", "    torch.nn.utils.clip_grad_norm_([point], clip)"] * self.clips,
        ]
        update = [*gradient, "optimizer.step()"]
        if self.classes:  # a rule may ask for the gradient at other points
            closure = _indented([*gradient, "return point.grad"])
            update = ["", "def closure():", *closure, "", "optimizer.step(closure)"]
        step = [
            *[
                "epoch = epoch or list(torch.randperm(len(INPUTS)).split(batch_size))",
                "batch = epoch.pop(0)",
            ]
            * batches,
            *[f"noise = {noise!r} * torch.randn(2)"] * bool(noise),
            *update,
            *["scheduler.step()"] * schedules,
            "if not (point.isfinite().all() and loss(*point).isfinite()):",
            "    break",
            "path.append(point.tolist())",
        ]
        extras = ["batch_size=len(INPUTS)"] * batches + ["clip=None"] * self.clips
        extras += ["schedule=lambda t: 1"] * schedules
        body = [
            *[f"torch.manual_seed({self.scenario.seed})"] * bool(noise or batches),
            "point = torch.tensor(START, requires_grad=True)",
            "optimizer = method([point], **options)",
            *["scheduler = torch.optim.lr_scheduler.LambdaLR(optimizer, schedule)"] * schedules,
            "path, epoch = [START], []" if batches else "path = [START]",
            "for _ in range(STEPS):",
            *_indented(step),
            "return path",
        ]
        return [f"def run({', '.join(['method', *extras, '**options'])}):", *_indented(body)]

    def _race(self) -> list[str]:
        entries, missing = [], []
        labels = runner_labels(self.scenario, self.words)
        for label, run, found in zip(labels, self.result.runners, self.counterparts, strict=True):
            runner = run.runner
            if not found:
                missing.append(f"print({self._lack(runner, found)!r})")
                continue
            options = found.options | {"batch_size": self._batch_size(runner), "clip": runner.clip}
            given = [f"{name}={value!r}" for name, value in options.items() if value is not None]
            call = ", ".join([found.maker, *given])
            if runner.schedule:
                factor = schedule_factor(runner.schedule).replace("\n", "\n        ")
                call = f"\n    {call},\n    schedule={factor},\n"
            x, y = run.path[-1].tolist()
            entries.append("# " + self.words("export.torch.end", x=x, y=y))
            entries.append(f"({label!r}, run({call})),")
        return [
            "paths = [",
            *_indented(entries) * bool(entries),
            "]",
            "for name, path in paths:",
            "    print(name, path[-1], loss(*torch.tensor(path[-1])).item())",
            *dict.fromkeys(missing),
        ]


def write_py(job: Job, out: BinaryIO) -> None:
    out.write(Script(job).source().encode())


def notes(job: Job) -> Iterator[str]:
    yield from Script(job).notes()
