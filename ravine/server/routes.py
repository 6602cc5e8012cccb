"""Ravine's own addresses, and the origin check in front of all addresses."""

import mimetypes
from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import Headers
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route, WebSocketRoute
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocket, WebSocketClose

from ravine.server import assets
from ravine.server.lifespan import loaded

_FOREVER = {"Cache-Control": "public, max-age=31536000, immutable"}


def _static(request: Request) -> Response:
    name = request.path_params["name"]
    if name not in assets.files():
        return Response(status_code=404)
    kind = "text/javascript" if name.endswith(".js") else mimetypes.guess_type(name)[0]
    headers = _FOREVER | {"Content-Encoding": "gzip"}
    return Response(assets.compressed(name), media_type=kind, headers=headers)


def _thumbnail(request: Request) -> Response:
    from ravine.figures.thumbnail import thumbnail
    from ravine.gallery import gallery

    name = request.path_params["name"]
    if name not in gallery():
        return Response(status_code=404)
    return Response(
        thumbnail(name), media_type="image/png", headers={"Cache-Control": "max-age=600"}
    )


async def _live(socket: WebSocket) -> None:
    await loaded()
    from ravine.server.live import Connection

    await Connection(socket).serve()


def routes() -> list[BaseRoute]:
    base = "/".join(["", *filter(None, st.get_option("server.baseUrlPath").split("/")), "ravine"])
    return [
        Route(base + "/static/{version}/{name:path}", _static),
        Route(base + "/thumbnails/{name}.png", _thumbnail),
        WebSocketRoute(base + "/live", _live),
    ]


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
