"""The HTTP calls."""

import secrets
from importlib.metadata import version
from typing import Annotated, Any

from fastapi import Depends, FastAPI, Request
from fastapi.responses import JSONResponse
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from model_server.floorplan.check import checked
from model_server.floorplan.diagram import VERSION, Diagram
from model_server.floorplan.reading import MAX_BYTES, Problem, Refusal, parse
from model_server.jobs import MAX_WAITING, Job, Jobs, QueueFull
from model_server.orders import Order


class Health(BaseModel):
    version: str
    format_version: int
    ready: bool
    device: str | None
    weights: str | None
    message: str | None


class Verdict(BaseModel):
    problems: list[Problem] = []
    diagram: Diagram | None = None


class Ticket(BaseModel):
    id: str


async def _body(request: Request) -> bytes:
    data = bytearray()
    async for chunk in request.stream():
        data += chunk
        if len(data) > MAX_BYTES:
            raise HTTPException(413, f"The request is over the limit of {MAX_BYTES >> 20} MiB.")
    return bytes(data)


Body = Annotated[bytes, Depends(_body)]


def create_app(jobs: Jobs, token: str) -> FastAPI:
    async def authorise(
        given: Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))],
    ) -> None:
        if not (given and secrets.compare_digest(given.credentials.encode(), token.encode())):
            raise HTTPException(401, "Send the token that the server printed.", {"WWW-Authenticate": "Bearer"})

    app = FastAPI(
        title="HouseDiffusion", version=version("housediffusion"), openapi_url=None, dependencies=[Depends(authorise)]
    )
    terse: dict[str, Any] = {"response_model_exclude_none": True}

    @app.exception_handler(HTTPException)
    async def explain(_: Request, error: HTTPException) -> JSONResponse:
        return JSONResponse({"message": error.detail, "problems": []}, error.status_code, error.headers)

    @app.exception_handler(Refusal)
    async def refuse(_: Request, refusal: Refusal) -> JSONResponse:
        return JSONResponse({"message": str(refusal), "problems": [one.model_dump() for one in refusal.problems]}, 422)

    @app.get("/v1/health")
    async def health() -> Health:
        model = jobs.generator
        return Health(
            version=app.version,
            format_version=VERSION,
            ready=model is not None,
            device=model.device.type if model else None,
            weights=model.fingerprint if model else None,
            message=jobs.trouble,
        )

    @app.post("/v1/check", **terse)
    def check(body: Body) -> Verdict:
        verdict = Verdict()
        try:
            verdict.diagram = parse(Diagram, body)
            checked(verdict.diagram)
        except Refusal as refusal:
            verdict.problems = refusal.problems
        return verdict

    @app.post("/v1/jobs", status_code=202)
    async def submit(body: Body) -> Ticket:
        order = parse(Order, body)
        checked(order.diagram)
        try:
            return Ticket(id=jobs.submit(order))
        except QueueFull:
            raise HTTPException(429, f"{MAX_WAITING} jobs are waiting already. Try again shortly.") from None

    @app.get("/v1/jobs/{name}", **terse)
    async def look_up(name: str) -> Job:
        return _known(jobs.look_up(name))

    @app.delete("/v1/jobs/{name}", **terse)
    async def cancel(name: str) -> Job:
        return _known(jobs.look_up(name, cancel=True))

    return app


def _known(job: Job | None) -> Job:
    if job is None:
        raise HTTPException(404, "There is no such job. The server forgets old ones.")
    return job
