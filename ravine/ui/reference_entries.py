"""One entry of the reference."""

import streamlit as st

from optim_core.optimizer import catalogue
from optim_core.optimizers.custom import STARTERS
from ravine import links
from ravine.gallery import gallery
from ravine.reference import facts
from ravine.reference.picture import optimizer_scene, picture, surface_scene
from ravine.result import Result
from ravine.ui import session
from ravine.ui.shell import page_file

_CHART = {"displayModeBar": False, "showSendToCloud": False}


def _heading(key: str) -> None:
    st.subheader(session.words()(f"reference.heading.{key}"), anchor=False)


def _title(name: str, summary: str, result: Result | None) -> None:
    words = session.words()
    with st.container(horizontal=True, vertical_alignment="center", key="entry-title"):
        st.header(name, anchor=False, width="content")
        if result:
            token = links.encode(result.scenario)
            st.page_link(
                page_file("race"),
                label=words("reference.open_scene"),
                icon=":material/play_arrow:",
                query_params={links.PARAMETER: token, "lang": words.language},
            )
    st.markdown(summary)


def _scene(result: Result) -> None:
    words = session.words()
    figure = picture(result, words.language, st.context.theme.type or "light")
    st.plotly_chart(figure, theme=None, config=_CHART, height=520, key="entry-picture")
    st.markdown(facts.results_table(result, words))


def optimizer_entry(key: str) -> None:
    words, optimizer = session.words(), catalogue()[key]

    def says(topic: str) -> str:
        return str(words.of(f"optimizer.{key}", optimizer.text, topic))

    scene = optimizer_scene(key) if optimizer.scene else None
    _title(says("name"), says("summary"), scene)
    text, shown = st.columns(2, gap="medium")
    with text:
        if optimizer.equation:
            st.latex(facts.equation(optimizer))
            notation = "searched" if optimizer.line_search else "notation"
            st.caption(words(f"reference.{notation}"))
        else:
            st.code(STARTERS["adam"], language="python")
        for topic in ("helps", "fails", "mistakes", "frameworks", "paper"):
            if says(topic):
                _heading(topic)
                st.markdown(says(topic))
    with shown:
        if scene:
            _scene(scene)
        if optimizer.params:
            _heading("parameters")
            st.markdown(facts.optimizer_parameters(optimizer, words))
    _heading("source")
    st.caption(words("reference.source"))
    for path, source in facts.sources(optimizer).items():
        st.code(f"# {path}\n{source}", language="python")


def surface_entry(key: str) -> None:
    words, surface, scene = session.words(), gallery()[key], surface_scene(key)
    _title(surface.says(words, "name"), surface.says(words, "about"), scene)
    with st.container(key="entry-formula"):
        st.markdown(f"$\\displaystyle {facts.formula(scene.scenario.surface)}$")  # inline, to wrap
    text, shown = st.columns(2, gap="medium")
    with text:
        if surface.params:
            _heading("parameters")
            st.markdown(facts.surface_parameters(surface, words))
        _heading("stationary")
        st.caption(words("reference.stationary"))
        with st.container(key="entry-points"):
            st.markdown(facts.stationary_table(scene.scene.ground, words))
        if surface.formula:
            _heading("typed")
            st.code(surface.formula.strip(), language=None, wrap_lines=True)
    with shown:
        _scene(scene)
