"""Ravine's own addresses."""

import asyncio

import streamlit as st
from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse, Response
from starlette.routing import BaseRoute, Route, WebSocketRoute
from starlette.websockets import WebSocket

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
