"""Where this server can be reached."""

import socket

import streamlit as st

_WILDCARDS = ("0.0.0.0", "::")


def url(host: str = "localhost") -> str:
    base = st.get_option("server.baseUrlPath").strip("/")
    return f"http://{host}:{st.get_option('server.port')}/{base}{'/' if base else ''}"


def lan_url() -> str | None:
    """The address for other devices, if the server listens to them and a network is there."""
    if st.get_option("server.address") not in _WILDCARDS:
        return None
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        try:
            # Connecting a UDP socket sends nothing. It only asks which interface would be used.
            probe.connect(("192.0.2.1", 9))
        except OSError:
            return None
        return url(probe.getsockname()[0])
