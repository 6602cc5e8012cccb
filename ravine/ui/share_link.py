"""The link to the scene on screen: its address, a button that copies it, and its QR code."""

import html
import ipaddress
from typing import Literal, NamedTuple
from urllib.parse import urlencode, urlsplit

import streamlit as st

from ravine import links
from ravine.errors import ScenarioError
from ravine.paths import PACKAGE, PAGES
from ravine.server import address
from ravine.ui import session

STYLE = PACKAGE / "ui" / "share.css"
QR_CHARACTERS = 2953  # what the largest code holds
_DENSE_VERSION = 18  # 89 squares across: past this, a camera needs the screen to fill its view

_link_box = st.components.v2.component(
    "ravine_link", js=(PACKAGE / "ui" / "link_box.js").read_text("utf-8"), isolate_styles=False
)


class Address(NamedTuple):
    url: str
    reach: Literal["local", "lan", "visited"]


def _is_this_computer(host: str) -> bool:
    try:
        number = ipaddress.ip_address(host)
    except ValueError:
        return host.rpartition(".")[2] == "localhost"
    return number.is_loopback or number.is_unspecified


def shared_address(visited: str, lan: str | None, is_direct: bool) -> Address:
    """Where others find the page that the visitor has open.

    `lan` is the server's address on its network. It helps only a visitor who is `direct`, on the
    server's own computer: a container's or a tunnel's far end is on some other network.
    """
    page = urlsplit(visited)
    if page.path.rpartition("/")[2] not in PAGES:
        page = page._replace(path=page.path.rstrip("/") + "/")
    if not _is_this_computer(page.hostname or ""):
        return Address(page.geturl(), "visited")
    if lan and is_direct and (server := urlsplit(lan)).port == (page.port or 80):
        return Address(page._replace(scheme=server.scheme, netloc=server.netloc).geturl(), "lan")
    return Address(page.geturl(), "local")


def current_link() -> Address:
    """Raises ScenarioError if the scene is too large for a link."""
    visited = st.context.url or address.url()
    base, reach = shared_address(visited, address.lan_url(), st.context.ip_address is None)
    own = (links.PARAMETER, "lang")
    if others := {name: value for name, value in st.query_params.items() if name not in own}:
        base += "?" + urlencode(others)
    return Address(links.link(session.scenario(), base, lang=session.words().language), reach)


def link_section(menu_key: str) -> None:
    words = session.words()
    try:
        link, reach = current_link()
    except ScenarioError as error:
        st.info(error.cause(words), icon=":material/link_off:")
        return

    def show_code() -> None:
        st.session_state.update({menu_key: False, "showing_code": True})

    with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
        said = {name: words(f"share.{name}") for name in ("link", "copy", "copied", "copy_by_hand")}
        _link_box(key="share-link", data={"link": link, "words": said})
        st.button(
            words("share.show_code"),
            icon=":material/qr_code_2:",
            on_click=show_code,
            disabled=len(link) > QR_CHARACTERS,
        )
    st.caption(words(f"share.reach.{reach}"))
    if len(link) > QR_CHARACTERS:
        st.info(words("share.too_long_for_code", length=len(link), limit=QR_CHARACTERS))


def code_dialog() -> None:
    """Opens once after its button was pressed."""
    if st.session_state.pop("showing_code", False):
        st.dialog(session.words()("share.scan"), width="large")(_code)(*current_link())


def _code(link: str, reach: str) -> None:
    import segno

    words, code = session.words(), segno.make_qr(link, error="L")
    if reach == "local":
        st.warning(words("share.reach.local"), icon=":material/computer:")
    if int(code.version) > _DENSE_VERSION:
        st.warning(words("share.dense_code"), icon=":material/qr_code_2:")
    picture, name = code.png_data_uri(scale=8), html.escape(words("share.code"))
    st.html(STYLE)
    st.html(f'<img class="rv-code" src="{picture}" alt="{name}">')
