"""The HTTP calls."""

import secrets
import time
from importlib.metadata import version
from typing import Annotated, Any

from fastapi import Depends, FastAPI
from fastapi import Request as HttpRequest
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse, Response
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from pydantic import BaseModel
from pydantic.json_schema import models_json_schema
from starlette.exceptions import HTTPException

from model_server.floorplan.check import checked, notes
from model_server.floorplan.diagram import VERSION, Diagram, Point
from model_server.floorplan.footprints import used_footprint
from model_server.floorplan.plan import BuildablePlan, Plan
from model_server.floorplan.reading import MAX_BYTES, Problem, Refusal, parse
from model_server.pipeline.edits import Edit, edited
from model_server.pipeline.requests import Request
from model_server.service.jobs import MAX_WAITING, Job, Jobs, QueueFull

SCHEMA = "#/components/schemas/{}"


class Health(BaseModel):
    version: str
    format_version: int
    ready: bool
    device: str | None
    weights: str | None
    notice: str | None
    message: str | None


class Verdict(BaseModel):
    """A problem stops a diagram from being drawn, and a note does not."""

    problems: list[Problem] = []
    notes: list[Problem] = []
    diagram: Diagram | None = None
    footprint: list[Point] | None = None  # the outline that its plans fill


class Error(BaseModel):
    message: str
    problems: list[Problem] = []


class Ticket(BaseModel):
    id: str


async def _body(http_request: HttpRequest) -> bytes:
    data = bytearray()
    async for chunk in http_request.stream():
        data += chunk
        if len(data) > MAX_BYTES:
            raise HTTPException(413, f"The request is over the limit of {MAX_BYTES >> 20} MiB.")
    return bytes(data)


Body = Annotated[bytes, Depends(_body)]


def create_app(jobs: Jobs, token: str) -> FastAPI:
    """The calls, each of which needs the token."""

    async def authorise(
        given: Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))],
    ) -> None:
        if not (given and secrets.compare_digest(given.credentials.encode(), token.encode())):
            raise HTTPException(401, "Send the token that the server printed.", {"WWW-Authenticate": "Bearer"})

    app = FastAPI(
        title="HouseDiffusion",
        version=version("housediffusion"),
        openapi_url=None,
        dependencies=[Depends(authorise)],
        responses={status: {"model": Error} for status in (401, 404, 413, 422, 429)},
    )
    terse: dict[str, Any] = {"response_model_exclude_none": True}

    @app.exception_handler(HTTPException)
    async def explain(_: HttpRequest, error: HTTPException) -> JSONResponse:
        return JSONResponse({"message": error.detail, "problems": []}, error.status_code, error.headers)

    @app.exception_handler(Refusal)
    async def refuse(_: HttpRequest, refusal: Refusal) -> JSONResponse:
        return JSONResponse({"message": str(refusal), "problems": [one.model_dump() for one in refusal.problems]}, 422)

    @app.get("/v1/health")
    async def health() -> Health:
        model = jobs.model
        return Health(version=app.version, format_version=VERSION, ready=model.device is not None, **model._asdict())

    @app.get("/v1/openapi.json", include_in_schema=False)
    def openapi() -> dict[str, Any]:
        bodies = [(model, "validation") for model in (Diagram, Request, Edit, BuildablePlan)]
        schemas = models_json_schema(bodies, ref_template=SCHEMA.format("In{model}"))[1]["$defs"]  # type: ignore[arg-type]
        document = app.openapi()
        document["components"]["schemas"] |= {f"In{name}": schema for name, schema in schemas.items()}
        return document

    @app.post("/v1/check", **_takes(Diagram), **terse)
    def check(body: Body) -> Verdict:
        verdict = Verdict()
        try:
            verdict.diagram = parse(Diagram, body)
            verdict.footprint = used_footprint(verdict.diagram)
            verdict.notes = notes(checked(verdict.diagram))
        except Refusal as refusal:
            verdict.problems = refusal.problems
        return verdict

    @app.post("/v1/jobs", status_code=202, **_takes(Request))
    def submit(body: Body) -> Ticket:
        request = parse(Request, body)
        checked(request.diagram)
        try:
            return Ticket(id=jobs.submit(request))
        except QueueFull:
            raise HTTPException(429, f"{MAX_WAITING} jobs are waiting already. Try again shortly.") from None

    @app.post("/v1/edits", **_takes(Edit), **terse)
    def edit(body: Body) -> Plan:
        with jobs.going_first():
            return edited(parse(Edit, body))

    @app.post("/v1/plans", **_takes(BuildablePlan), **terse)
    def read_plan(body: Body) -> Plan:
        """A plan file in its normal form. Where it has no diagram, or one of other rooms and doors, it gets its own."""
        plan = parse(BuildablePlan, body)
        bare = plan.bare_diagram()
        if plan.diagram is None or plan.diagram.roster() != bare.roster():
            plan.diagram = bare
        return plan

    @app.get("/v1/jobs/{job_id}", response_model=Job)
    async def look_up(job_id: str) -> Response:
        job = await run_in_threadpool(jobs.look_up, job_id)
        if job is None:
            raise HTTPException(404, "There is no such job. The server forgets old ones.")
        if not job.ended:
            job.cpu_seconds = round(time.process_time() - time.thread_time(), 3)  # this thread only answers calls
        return Response(job.model_dump_json(exclude_none=True), media_type="application/json")

    @app.delete("/v1/jobs/{job_id}", response_model=Job)
    async def cancel(job_id: str) -> Response:
        jobs.cancel(job_id)
        return await look_up(job_id)

    return app


def _takes(model: type[BaseModel]) -> dict[str, Any]:
    """Describe a body that we parse ourselves, so that errors name rooms and any encoding works."""
    content = {"application/json": {"schema": {"$ref": SCHEMA.format(f"In{model.__name__}")}}}
    return {"openapi_extra": {"requestBody": {"required": True, "content": content}}}
