import json
import os
import re
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import pytest
from hypothesis import given, settings
from shapely import Polygon

from model_server.floorplan.diagram import Diagram
from model_server.floorplan.plan import Plan
from model_server.floorplan.reading import MAX_BYTES
from model_server.pipeline.requests import Request
from model_server.resources import WEIGHTS
from model_server.service.jobs import MAX_WAITING, Jobs
from model_server.service.local_server import LocalServer
from tests.server.checks import assert_valid
from tests.server.strategies import FILES


@pytest.fixture(scope="module")
def server():
    with LocalServer("--device", "cpu") as running:
        yield running


@pytest.mark.parametrize(
    "call",
    [
        "GET /v1/health",
        "POST /v1/check",
        "POST /v1/jobs",
        "GET /v1/jobs/a",
        "DELETE /v1/jobs/a",
        "POST /v1/edits",
        "POST /v1/plans",
        "GET /v1/openapi.json",
    ],
)
def test_every_call_needs_the_token(server, call):
    assert [server.call(*call.split(), token=token)[0] for token in ("", "wrong", "é")] == [401] * 3


def test_a_job_gives_the_pipelines_plans(server, generator, flat):
    job = server.run(diagram=flat, count=2, seed=3)
    plans = generator.generate(Request(diagram=Diagram.model_validate(flat), count=2, seed=3)).plans
    assert job == {"state": "done", "progress": 1, "plans": [plan.as_json() for plan in plans], "closest": []}
    assert server.call("GET", "/v1/health")[1]["weights"] == job["plans"][0]["source"]["weights"]
    assert server.url.startswith("http://127.0.0.1:")


def test_check_names_rooms_and_cleans_the_diagram(server, flat):
    flat["rooms"].append({"id": "shed", "type": "Storage"})
    status, verdict = server.call("POST", "/v1/check", json.dumps(flat).encode("utf-16"))
    assert (status, verdict["problems"][0]["rooms"], verdict["diagram"]["rooms"][-1]["type"]) == (
        200,
        ["shed"],
        "storage",
    )
    status, answer = server.call("POST", "/v1/jobs", {"diagram": flat})
    assert (status, answer["problems"]) == (422, verdict["problems"])


def test_check_gives_notes_and_the_footprint_that_is_used(server, flat):
    flat["footprint"] = [[0, 0], [11, 0.2], [11, 10], [0, 10]]
    flat["doors"].append(flat["doors"][1][::-1])
    verdict = server.call("POST", "/v1/check", flat)[1]
    assert verdict["problems"] == []
    assert ["both directions" in note["message"] for note in verdict["notes"]] == [True, False]
    used = Polygon(verdict["footprint"])
    assert used.area == pytest.approx(used.minimum_rotated_rectangle.area, rel=1e-3)
    flat["rooms"].append({"id": "shed", "type": "storage"})
    assert server.call("POST", "/v1/check", flat)[1]["footprint"] == verdict["footprint"]


def test_bad_calls_get_their_status(server, flat):
    assert server.call("GET", "/v1/jobs/none")[0] == server.call("DELETE", "/v1/jobs/none")[0] == 404
    assert server.call("POST", "/v1/jobs", {"diagram": flat, "count": 0})[0] == 422
    assert server.call("POST", "/v1/jobs", b"{")[0] == 422
    assert server.call("POST", "/v1/jobs", b" " * (MAX_BYTES + 1))[0] == 413


@given(FILES)
@settings(max_examples=150)
def test_any_file_gets_a_verdict(server, data):
    status, verdict = server.call("POST", "/v1/check", data)
    assert status == 200
    assert verdict["problems"] or verdict["diagram"]["rooms"]


def test_jobs_from_several_clients_all_end_despite_cancels(server, flat):
    def client(seed):
        name = server.call("POST", "/v1/jobs", {"diagram": flat, "count": 1, "seed": seed})[1]["id"]
        job = server.call("DELETE" if seed % 3 == 0 else "GET", f"/v1/jobs/{name}")[1]
        while job["state"] in ("queued", "running"):
            time.sleep(0.02)
            job = server.call("GET", f"/v1/jobs/{name}")[1]
        return job

    with ThreadPoolExecutor(4) as clients:
        jobs = list(clients.map(client, range(18)))
    assert {job["state"] for job in jobs} == {"done", "cancelled"}
    for job in jobs:
        assert len(job["plans"]) == (job["state"] == "done")
        for plan in map(Plan.model_validate, job["plans"]):
            assert_valid(plan, plan.diagram)


def test_a_running_job_shows_that_the_server_computes(server, flat):
    job_id = server.call("POST", "/v1/jobs", {"diagram": flat, "count": 64})[1]["id"]
    first, second = (server.call("GET", f"/v1/jobs/{job_id}")[1]["cpu_seconds"] for _ in range(2))
    server.call("DELETE", f"/v1/jobs/{job_id}")
    assert second > first


def test_a_live_job_goes_ahead_of_long_ones(server, flat):
    (plan,) = server.run(diagram=flat, count=1)["plans"]
    long_jobs = [server.call("POST", "/v1/jobs", {"diagram": flat, "count": 64})[1]["id"] for _ in range(3)]
    assert server.run(diagram=flat, count=1, like=plan, live=True)["state"] == "done"
    states = [server.call("DELETE", f"/v1/jobs/{job}")[1]["state"] for job in reversed(long_jobs)]
    assert states[0] == "cancelled"


def test_a_long_job_shows_a_plan_early_and_stands_still_for_an_edit(flat):
    jobs = Jobs(WEIGHTS, "cpu")
    name = jobs.submit(Request(diagram=Diagram.model_validate(flat), count=64))
    while not (job := jobs.look_up(name)).first:
        assert not job.ended
    assert_valid(job.first, job.first.diagram)
    with jobs.going_first():
        held = [jobs.look_up(name) for _ in range(4)]
    assert (held[-1].state, held[-1].progress) == ("running", held[-2].progress)
    jobs.cancel(name)
    assert jobs.look_up(name).first is None


@pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")
def test_no_library_finds_the_pipe_that_the_server_waits_on(server):
    """On Windows, one that looked at standard input would wait for ever."""
    assert Path(f"/proc/{server.process.pid}/fd/0").samefile(os.devnull)


def test_an_edit_answers_with_the_plan(server, flat):
    (plan,) = server.run(diagram=flat, count=1)["plans"]
    grab = plan["doors"][0]["segment"][0]
    status, after = server.call("POST", "/v1/edits", {"plan": plan, "what": "door", "grab": grab, "to": grab})
    assert (status, after["rooms"], after["doors"], after["windows"]) == (
        200,
        plan["rooms"],
        plan["doors"],
        plan["windows"],
    )


def test_the_openapi_document_defines_what_it_refers_to(server):
    document = server.call("GET", "/v1/openapi.json")[1]
    referred = set(re.findall(r"#/components/schemas/([^\"]+)", json.dumps(document)))
    assert {"InRequest", "InDiagram", "Job"} <= referred <= set(document["components"]["schemas"])


def test_a_web_page_is_not_let_in(server):
    connection = HTTPConnection(urlsplit(server.url).netloc)
    connection.request("OPTIONS", "/v1/jobs", headers={"Origin": "null", "Access-Control-Request-Method": "POST"})
    assert connection.getresponse().getheader("Access-Control-Allow-Origin") is None
    connection.close()


def test_the_server_listens_on_loopback_alone_and_hides_its_token(server):
    process = psutil.Process(server.process.pid)
    assert {link.laddr.ip for link in process.net_connections()} == {"127.0.0.1"}
    assert server.token not in str([process.cmdline(), process.environ()])


def test_no_request_names_a_path(server, flat):
    for key in ("weights", "out"):
        assert "unknown key" in server.call("POST", "/v1/jobs", {"diagram": flat, key: "file"})[1]["message"]


def test_an_idle_server_lets_go_of_the_model_and_takes_it_up_again(flat):
    jobs = Jobs(WEIGHTS, "cpu", idle_seconds=0.2)
    for _ in range(2):
        name = jobs.submit(Request(diagram=flat, count=1))
        while not (job := jobs.look_up(name)).ended:
            time.sleep(0.01)
        assert job.state == "done"
        waits = iter(range(3000))
        while jobs.generator is not None:
            time.sleep(0.01)
            next(waits)


@pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit")
def test_running_out_of_memory_fails_the_job_and_not_the_server(flat):
    big = {"rooms": [{"id": str(k), "type": "room", "corners": 32} for k in range(60)]}
    big["doors"] = [[str(k), str(k + 1)] for k in range(59)]
    with LocalServer("--device", "cpu") as server:
        server.run(diagram=flat, count=1)
        process = psutil.Process(server.process.pid)
        unlimited = process.rlimit(psutil.RLIMIT_AS)
        process.rlimit(psutil.RLIMIT_AS, (process.memory_info().vms + 2**24, unlimited[1]))
        job = server.run(diagram=big, raw=True)
        process.rlimit(psutil.RLIMIT_AS, unlimited)
        assert (job["state"], "out of memory" in job["message"]) == ("failed", True)
        assert server.run(diagram=flat, count=1)["state"] == "done"


def test_a_full_queue_refuses_and_cancelling_frees_it(server, flat):
    answers = [server.call("POST", "/v1/jobs", {"diagram": flat, "count": 64}) for _ in range(MAX_WAITING + 8)]
    assert {status for status, _ in answers} == {202, 429}
    states = [server.call("DELETE", f"/v1/jobs/{answer['id']}")[1]["state"] for _, answer in answers if "id" in answer]
    assert states[-1] == "cancelled"
    assert server.run(diagram=flat, count=1)["state"] == "done"


def test_damaged_weights_fail_the_job_with_the_cause_and_closing_stdin_ends_the_server(flat, tmp_path):
    (tmp_path / "weights").write_bytes(b"nonsense")
    with LocalServer("--weights", str(tmp_path / "weights")) as broken:
        job = broken.run(diagram=flat)
    assert (job["state"], "damaged" in job["message"]) == ("failed", True)
    assert broken.process.returncode == 0
