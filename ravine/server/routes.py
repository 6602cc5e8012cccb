"""Ravine's own addresses, and the origin check in front of all addresses."""

import asyncio
from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import Headers
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse, Response
from starlette.routing import BaseRoute, Route, WebSocketRoute
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocket, WebSocketClose

from ravine.paths import PACKAGE, PAGES
from ravine.server import assets
from ravine.server.lifespan import loaded
from ravine.server.page import page_source

_FOREVER = {"Cache-Control": "public, max-age=31536000, immutable", "Vary": "Accept-Encoding"}


async def _static(request: Request) -> Response:
    name = request.path_params["name"]
    if name not in assets.files():
        return Response(status_code=404)
    kind = "text/javascript" if name.endswith(".js") else "text/css"
    if _is_from_this_computer(request) or "gzip" not in request.headers.get("accept-encoding", ""):
        content, encoding = assets.content(name), "identity"
    else:
        content, encoding = await asyncio.to_thread(assets.compressed, name), "gzip"
    return Response(content, media_type=kind, headers=_FOREVER | {"Content-Encoding": encoding})


def _is_from_this_computer(request: Request) -> bool:
    """Then compressing costs more time than it saves."""
    return request.url.hostname in ("localhost", "127.0.0.1", "::1")


async def _page(_request: Request) -> Response:
    return HTMLResponse(page_source(), headers={"Cache-Control": "no-cache"})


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
    root = "/".join(["", *filter(None, st.get_option("server.baseUrlPath").split("/")), ""])
    base = root + "ravine"
    return [
        *(Route(root + name, _page) for name in ("", *PAGES[1:])),
        Route(base + "/static/{version}/{name:path}", _static),
        Route(base + "/icon.png", lambda _: FileResponse(PACKAGE / "server" / "icon.png")),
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
