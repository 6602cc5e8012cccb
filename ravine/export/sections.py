"""The stage's own sections for a finished result, so that exports show the same numbers."""

from typing import Any

from optim_core import work
from ravine.export import Job
from ravine.stage import frame
from ravine.stage.pack import Keyed


def preparing() -> work.Work:
    """For work before an export's main loop, whose progress would run the bar to its end."""
    outer = work.current()
    return work.Work(lambda _share: outer.reach(0))


def frame_of(job: Job, parts: frame.Parts) -> dict[str, Any]:
    request = frame.Request(job.result.scenario, job.words)
    request.result = job.result
    return frame.build(request, parts)


def _built(value: Any) -> Any:
    if isinstance(value, Keyed):
        return value.build()
    return [_built(each) for each in value] if isinstance(value, list) else value


def section(job: Job, name: str, **options: Any) -> dict[str, Any]:
    """Empty if the scene has no use for it."""
    parts = frame_of(job, {name: options})[name] or {}
    return {key: _built(value) for key, value in parts.items()}
