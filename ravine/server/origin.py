"""The origin check in front of all addresses."""

from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import Headers
from starlette.middleware import Middleware
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose


def is_own_origin(origin: str | None, host: str) -> bool:
    if origin is None or origin in st.get_option("server.corsAllowedOrigins"):
        return True
    try:
        page = urlsplit(origin)
    except ValueError:
        return False
    return bool(host) and host.lower() in (page.netloc, page.hostname)  # a proxy may drop the port


class SameOrigin:
    """Refuses other sites' pages.

    Streamlit's check does not cover our routes, and on seeing a foreign origin it would ask an
    outside host for this computer's public address.
    """

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        handler = self.app
        if scope["type"] != "lifespan":
            headers = Headers(scope=scope)
            if not is_own_origin(headers.get("origin"), headers.get("host", "")):
                handler = Response(status_code=403) if scope["type"] == "http" else WebSocketClose()
        await handler(scope, receive, send)


MIDDLEWARE = [Middleware(SameOrigin)]
