"""The trajectories as CSV: one row for each point of each run."""

import codecs
import csv
import io
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import repeat
from typing import BinaryIO

import numpy as np

from optim_core import work
from ravine.export import Job
from ravine.result import runner_labels

COLUMNS = ("runner", "optimizer", "seed", "step", "x", "y", "loss")
SPREADSHEET_ROWS = 2**20


def as_text(label: str) -> str:
    """A spreadsheet would run a cell that begins like a formula."""
    plain = unicodedata.normalize("NFKC", label)  # it takes the full-width ＝ for =
    first = next((c for c in plain if c.isprintable() and not c.isspace()), "")
    return f"'{label}" if first in ("=", "+", "-", "@") else label


def _each_run(job: Job) -> Iterator[tuple[tuple[str, str, int], np.ndarray, np.ndarray]]:
    scenario = job.result.scenario
    for label, run in zip(runner_labels(scenario, job.words), job.result.runners, strict=True):
        paths = [run.path] if run.repeated_paths is None else run.repeated_paths
        losses = [run.loss] if run.repeated_losses is None else run.repeated_losses
        for seed, (path, loss) in enumerate(zip(paths, losses, strict=True), scenario.seed):
            count = np.isfinite(loss).sum()
            yield (as_text(label), run.optimizer, seed), path[:count], loss[:count]


def _encoded(rows: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(rows)
    return text.getvalue().encode()


def write_csv(job: Job, out: BinaryIO) -> None:
    out.write(codecs.BOM_UTF8 + _encoded([COLUMNS]))  # without the mark Excel garbles Chinese
    for which, path, loss in work.steps(list(_each_run(job))):
        columns = *map(repeat, which), range(len(loss)), *path.T.tolist(), loss.tolist()
        out.write(_encoded(zip(*columns, strict=False)))


def notes(job: Job) -> Iterator[str]:
    rows = 1 + sum(len(loss) for _, _, loss in _each_run(job))
    if rows > SPREADSHEET_ROWS:
        yield job.words("export.note.many_rows", rows=rows, limit=SPREADSHEET_ROWS)
