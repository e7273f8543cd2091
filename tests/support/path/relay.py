"""A Starlette app that relays a backend's stream. Its argument is a file of settings."""

import json
import sys
from pathlib import Path

import httpx
import uvicorn
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.responses import StreamingResponse
from starlette.routing import Route

settings = json.loads(Path(sys.argv[1]).read_text())
client = httpx.AsyncClient(base_url=f"http://127.0.0.1:{settings['backend']['port']}", trust_env=False)


async def relay(request):
    upstream = await client.send(client.build_request("GET", request.url.path), stream=True)
    return StreamingResponse(upstream.aiter_bytes(), media_type=upstream.headers["content-type"])


middleware = [] if settings["lines"] == "excluded" else [Middleware(GZipMiddleware)]
app = Starlette(routes=[Route("/{path:path}", relay, methods=["GET", "POST"], middleware=middleware)])
uvicorn.run(app, host="127.0.0.1", port=settings["port"], log_level="warning")
