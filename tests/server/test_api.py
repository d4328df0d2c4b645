import json

import pytest

from model_server.floorplan.diagram import Diagram
from model_server.floorplan.reading import MAX_BYTES
from model_server.jobs import MAX_WAITING
from model_server.local_server import LocalServer
from model_server.orders import Order


@pytest.fixture(scope="module")
def server():
    with LocalServer("--device", "cpu") as running:
        yield running


@pytest.mark.parametrize(
    "call", ["GET /v1/health", "POST /v1/check", "POST /v1/jobs", "GET /v1/jobs/a", "DELETE /v1/jobs/a"]
)
def test_every_call_needs_the_token(server, call):
    assert [server.call(*call.split(), token=token)[0] for token in ("", "wrong", "é")] == [401] * 3


def test_a_job_gives_the_pipelines_plans(server, generator, flat):
    job = server.run(diagram=flat, count=2, seed=3)
    plans = generator.generate(Order(diagram=Diagram.model_validate(flat), count=2, seed=3)).plans
    assert job == {"state": "done", "progress": 1, "plans": [plan.as_json() for plan in plans]}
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


def test_bad_calls_get_their_status(server, flat):
    assert server.call("GET", "/v1/jobs/none")[0] == server.call("DELETE", "/v1/jobs/none")[0] == 404
    assert server.call("POST", "/v1/jobs", {"diagram": flat, "count": 0})[0] == 422
    assert server.call("POST", "/v1/jobs", b"{")[0] == 422
    assert server.call("POST", "/v1/jobs", b" " * (MAX_BYTES + 1))[0] == 413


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
