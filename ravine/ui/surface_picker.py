"""The gallery of built-in surfaces."""

from collections.abc import Callable
from itertools import groupby

import streamlit as st

from ravine.gallery import gallery
from ravine.scenario import Scenario, SurfaceSpec
from ravine.scene import default_scenario
from ravine.ui import session


def moved_to(surface: SurfaceSpec | dict, scenario: Scenario, **fields: object) -> dict:
    """The same runners on another surface, where they need new rates and a new start."""
    runners, has_data = [], isinstance(surface, SurfaceSpec) and surface.fit
    for runner in scenario.runners:
        params = {k: v for k, v in runner.params.items() if k != runner.method.rate_name}
        runners.append(
            runner.but(params=params, batch_size=runner.batch_size if has_data else None)
        )
    # Noise has the units of the old surface's gradient, and would mean nothing on the new one.
    kept = {"steps": scenario.steps, "seed": scenario.seed, "repeats": scenario.repeats}
    view = scenario.view.but(lens=None, chord=None)
    return {"surface": surface, "runners": runners, "view": view, **kept, **fields}


def _pick(surface_id: str) -> None:
    """A surface opens on its own scene, unless the runners are the visitor's own choice."""
    now, usual = session.scenario(), default_scenario(surface_id)

    def cast(scenario: Scenario) -> list[tuple]:
        return [(r.optimizer, r.rule, r.label, r.schedule, r.clip) for r in scenario.runners]

    untouched = now.surface.id and cast(now) == cast(default_scenario(now.surface.id))
    if untouched or usual.surface.fit or not st.session_state.get("chose_runners"):
        session.change(lambda: usual.but(view=now.view.but(lens=None, chord=None)))
    else:
        session.change(lambda: moved_to({"id": surface_id}, now, steps=usual.steps))
    st.session_state["gallery-open"] = False
    st.session_state.pop("formula_error", None)


def surface_picker(on_pick: Callable[[str], None] = _pick) -> None:
    words, built_in = session.words(), session.scenario().surface.built_in
    name = built_in.says(words, "name") if built_in else words("toolbar.own_formula")
    box = st.popover(name, icon=":material/landscape:", key="gallery-open", on_change="rerun")
    if not box.open:
        return
    pictures = "".join(
        f".st-key-pick-{name} button{{background-image:url(ravine/thumbnails/{name}.png)}}"
        for name in gallery()
    )
    with box, st.container(key="gallery", gap="xsmall"):
        st.html(f"<style>{pictures}</style>")
        for group, surfaces in groupby(gallery().values(), lambda surface: surface.group):
            with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
                st.markdown(f"**{words(f'group.{group}')}**", width=90)
                with st.container(horizontal=True, gap="xsmall"):
                    for surface in surfaces:
                        st.button(
                            session.plain(surface.says(words, "name")),
                            key=f"pick-{surface.id}",
                            type="primary" if surface is built_in else "secondary",
                            on_click=on_pick,
                            args=(surface.id,),
                        )
