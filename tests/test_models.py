"""How tieout talks to models, seen through `extract` on a lease of which only a model can read the deposit."""

import asyncio
import json
import logging
import os
import pickle
import subprocess
import sys
import threading
from base64 import b64encode
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import pytest
from model_server import PROVIDERS, Fail, ModelServer, Say, cite, citing
from typer.testing import CliRunner

import tieout
from tieout.cli import app

LEASE = "Lease\n\nRent: €1,150.00\n\nThe tenant lodges €2,300.00 with the landlord until moving out.\n"
SCHEMA = '[fields]\nrent = "amount"\ndeposit = { description = "Money held as security." }\n'
RIGHT = citing(cite("deposit", "€2,300.00"))
KEY = "sk-invented-0123456789abcdef"
OFF_THE_CLOUD = {
    "AWS_EC2_METADATA_DISABLED": "true",
    "AWS_ACCESS_KEY_ID": "invented",
    "AWS_SECRET_ACCESS_KEY": "invented",
    "AWS_DEFAULT_REGION": "eu-north-1",
    "AWS_CONFIG_FILE": os.devnull,
    "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
    "NO_GCE_CHECK": "true",
    "OPENAI_API_VERSION": "2024-10-21",
}
PATHS = dict.fromkeys(PROVIDERS, "/v1/chat/completions") | {"anthropic": "/v1/messages", "xai": "/v1/responses"}


@pytest.fixture(autouse=True)
def _no_settings(monkeypatch):
    """The clouds' clients must not look for credentials in files, or at their metadata addresses."""
    for name in list(os.environ):
        if name.endswith(("_API_KEY", "_BASE_URL")) or name.startswith(("AWS_", "AZURE_", "GOOGLE_")):
            monkeypatch.delenv(name)
    for name, value in OFF_THE_CLOUD.items():
        monkeypatch.setenv(name, value)


@pytest.fixture
def lease(saved):
    files = saved(LEASE, "lease.txt"), saved(SCHEMA, "lease.toml")
    return lambda model: tieout.extract(*files, model=model)


def faults(result):
    return [finding.message for finding in result.findings if finding.rule in ("model_failed", "model_budget")]


def went_on_offline(result):
    return result.fields["rent"].status == "accepted" and result.fields["deposit"].status == "missing"


@pytest.mark.parametrize("provider", PROVIDERS)
def test_each_provider_is_asked_in_its_own_format(provider, lease):
    with ModelServer(RIGHT) as server:
        result = lease(server.models(f"{provider}:any"))
    [asked] = server.requests
    assert result.fields["deposit"].value == Decimal(2300)
    assert result.to_dict()["usage"] == {"calls": 1, "cached": 0, "input_tokens": 100, "output_tokens": 20}
    assert asked.path == PATHS[provider]
    assert '"citations"' in asked.system  # local servers do not show the model its schema
    assert not {"tool_choice", "tools", "search_parameters"} & asked.body.keys()


@pytest.mark.parametrize(
    ("model", "variable", "path"),
    [
        ("google:gemini-any", "GOOGLE_API_KEY", "/v1beta/models/gemini-any:generateContent"),
        ("google-cloud:gemini-any", "GOOGLE_API_KEY", "/publishers/google/models/gemini-any:generateContent"),
        ("azure:any", "AZURE_OPENAI_API_KEY", "/chat/completions"),
        ("bedrock:amazon.any", "AWS_SESSION_TOKEN", "/model/amazon.any/converse"),
        ("mistral:any", "MISTRAL_API_KEY", "/v1/chat/completions"),
        ("openrouter:maker/any", "OPENROUTER_API_KEY", "/chat/completions"),
    ],
)
@pytest.mark.filterwarnings("error:.*max_retries")
def test_any_provider_of_pydantic_ai_is_taken_by_its_name(model, variable, path, lease, monkeypatch):
    monkeypatch.setenv(variable, KEY)
    with ModelServer(RIGHT, Fail(400, message=f"Bad header {KEY}")) as server:
        models = pickle.loads(pickle.dumps(server.models(model)))
        result, failed = lease(models), lease(models)
    asked = server.requests[0]
    assert (result.fields["deposit"].value, result.usage.tokens) == (2300, 120)
    assert (asked.path.endswith(path), KEY in str(asked.headers), "- deposit" in asked.user) == (True, True, True)
    assert "HTTP 400" in faults(failed)[0]
    assert KEY not in json.dumps(failed.to_dict())


def test_a_model_object_is_taken_with_its_own_backups_and_settings(lease):
    from pydantic_ai.models.fallback import FallbackModel
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.openai import OpenAIProvider

    with ModelServer(lambda asked: Fail(404) if asked.model == "gone" else RIGHT) as server:
        provider = OpenAIProvider(base_url=f"{server.url}/v1", api_key=KEY)
        gone, warm = (OpenAIChatModel(n, provider=provider, settings={"temperature": 0.6}) for n in ("gone", "warm"))
        results = lease(tieout.Models(("extract", warm), gone, cache=False)), lease(FallbackModel(gone, warm))
    assert [result.fields["deposit"].value for result in results] == [2300, 2300]
    assert [asked.model for asked in server.requests] == ["warm", "gone", "warm"]
    assert server.requests[0].body["temperature"] == 0.6
    with pytest.raises(tieout.TieoutError, match="cannot go to a worker process"):
        pickle.dumps(tieout.Models(warm))


def test_the_cost_is_shown_where_the_price_is_known(lease):
    with ModelServer(Say(RIGHT, tokens=(10_000, 1_000))) as server:
        models = server.models("anthropic:claude-haiku-4-5-any")  # priced by how it starts: $1 and $5 for a million
        first, _ = lease(models), lease(models)
    assert first.to_dict()["usage"]["cost"] == 0.015
    assert str(models.usage).endswith("2,000 out, about $0.0300")


@pytest.mark.parametrize("provider", ["ollama", "llama.cpp"])
def test_a_local_server_gets_the_schema_and_a_prompt_that_fits(provider, saved):
    long = saved(
        LEASE + "\n\n".join(f"Clause {n}. " + "The tenant keeps the stairs clean. " * 12 for n in range(99)), "l.txt"
    )
    with ModelServer(RIGHT) as server:
        small, large = (
            tieout.extract(long, saved(SCHEMA, "s.toml"), model=server.models(f"{provider}:any", context=context))
            for context in (None, 64_000)
        )
    first, second = server.requests
    assert (first.body["max_tokens"], first.body["response_format"]["type"]) == (1024, "json_schema")
    assert len(first.system + first.user) < 4 * 3072 < len(second.user)
    assert "- deposit" in first.user
    assert [any(f.rule == "model_context" for f in result.findings) for result in (small, large)] == [True, False]


@pytest.mark.parametrize("provider", ["anthropic", "openai", "xai"])
@pytest.mark.parametrize(
    ("step", "cause"),
    [
        (Say('{"citations": [{"field": "dep', stop="cut"), "was cut off"),
        (Say("I cannot help with that.", stop="refused"), "refused"),
        (Say("The deposit is €2,300."), "no valid JSON"),
        (Say('{"notes": {"citations": []}, "more": '), "no valid JSON"),
        (Say({"citations": "none"}), "another shape"),
        (Fail(404, message="No such model"), "HTTP 404 (No such model)"),
    ],
)
def test_a_bad_reply_costs_only_that_call(provider, step, cause, lease):
    with ModelServer(step, RIGHT) as server:
        models = server.models(f"{provider}:any")
        first, second = lease(models), lease(models)
    assert went_on_offline(first)
    assert cause in faults(first)[0]
    assert (second.fields["deposit"].value, faults(second)) == (2300, [])


@pytest.mark.parametrize("form", ["```json\n{}\n```", "Here it is: {} Done.", '<think>{{"a": </think>{}'])
def test_json_is_found_among_words(form, lease):
    with ModelServer(form.format(json.dumps(RIGHT))) as server:
        assert lease(server.models()).fields["deposit"].value == 2300


@pytest.mark.parametrize("failure", [Fail(503), Fail(408), Fail(0), Say("")])
def test_a_passing_failure_is_tried_again(failure, lease):
    with ModelServer(failure, RIGHT) as server:
        result = lease(server.models())
    assert (result.fields["deposit"].value, result.usage.calls, faults(result)) == (2300, 2, [])


def test_no_call_comes_before_retry_after_has_passed(lease):
    with ModelServer(Fail(429, retry_after=1), RIGHT) as server:
        assert lease(server.models("anthropic:any")).fields["deposit"].value == 2300
    assert server.requests[1].at - server.requests[0].at >= 1


def test_a_long_retry_after_sends_this_call_and_later_ones_to_the_backup(lease):
    with ModelServer(lambda asked: Fail(429, retry_after=3600) if asked.model == "first" else RIGHT) as server:
        models = server.models("openai:first", "ollama:second")
        results = lease(models), lease(models)
    assert [asked.model for asked in server.requests] == ["first", "second", "second"]
    for result in results:
        assert result.fields["deposit"].value == 2300
        assert faults(result)[0].endswith("ollama:second answered instead.")


def test_with_every_model_down_the_job_goes_on_offline(lease):
    with ModelServer(Fail(0)) as dead, ModelServer(Fail(503)) as busy:
        result = lease(tieout.Models("xai:b", "ollama:a", url={"ollama": dead.url, "xai": busy.url}))
    assert went_on_offline(result)
    assert len(busy.requests) == 3
    assert faults(result) == [
        "xai:b answered HTTP 503 (Try again later); tieout went on without a model.",
        "ollama:a could not be reached; tieout went on without a model.",
    ]


def test_a_server_that_hangs_is_given_up_and_then_left_alone(lease):
    with ModelServer(Say(RIGHT, delay=60)) as server:
        models = server.models(timeout=0.2)
        results = [lease(models) for _ in range(5)]
    assert all(went_on_offline(result) and "within 0.2 seconds" in faults(result)[0] for result in results)
    assert models.usage.calls == 3


def test_a_server_that_stays_down_is_left_alone(lease):
    with ModelServer(Fail(0)) as server:
        models = server.models(timeout=0.25)
        *_, third, later = (lease(models) for _ in range(4))
    assert (third.usage.calls, later.usage.calls, faults(later)) == (1, 0, faults(third))


def test_calls_that_fail_together_are_one_strike(lease):
    together = threading.Barrier(4)

    def denied(_):
        together.wait(30)
        return Fail(503, retry_after=0)

    with ModelServer(*[denied] * 4, *[Fail(503)] * 8, RIGHT) as server, ThreadPoolExecutor(4) as threads:
        models = server.models("openai:first", "openai:backup")
        list(threads.map(lease, [models] * 4))
        assert (faults(lease(models)), server.requests[-1].model) == ([], "first")


def test_an_overload_of_three_seconds_is_waited_out(lease):
    with ModelServer(lambda asked: Fail(529) if asked.at < server.requests[0].at + 3 else RIGHT) as server:
        result = lease(server.models("anthropic:any"))
    assert (result.fields["deposit"].value, faults(result)) == (2300, [])


@pytest.mark.parametrize(("status", "cause"), [(401, "did not accept the key"), (403, "refused access")])
def test_a_model_that_is_denied_is_not_taken_for_a_bad_key(status, cause, lease):
    with ModelServer(Fail(status)) as server:
        assert cause in faults(lease(server.models()))[0]


def test_ollama_is_told_not_to_think(lease):
    with ModelServer(RIGHT) as server:
        lease(server.models("ollama:qwen3:8b"))
    assert server.requests[0].body["reasoning_effort"] == "none"


@pytest.mark.parametrize("setting", ["response_format", "temperature", "max_completion_tokens", "reasoning_effort"])
def test_a_setting_that_a_server_rejects_is_left_out(setting, lease):
    with ModelServer(lambda a: Fail(400, message=f"Unsupported: {setting}") if setting in a.body else RIGHT) as server:
        models = server.models("ollama:any" if setting == "reasoning_effort" else "openai:any")
        results = lease(models), lease(models)
    assert [(result.fields["deposit"].value, result.usage.calls) for result in results] == [(2300, 2), (2300, 1)]
    assert {"max_tokens", "max_completion_tokens"} & server.requests[-1].body.keys()


def test_calls_from_many_threads_share_one_limit(lease):
    with ModelServer(Say(RIGHT, delay=0.2)) as server, ThreadPoolExecutor(6) as threads:
        results = list(threads.map(lease, [server.models(concurrency=2)] * 6))
    assert [result.fields["deposit"].value for result in results] == [2300] * 6
    assert server.most_at_once == 2


def test_a_job_can_be_called_inside_an_event_loop(lease):
    async def notebook(models):
        return lease(models)

    with ModelServer(RIGHT) as server:
        assert asyncio.run(notebook(server.models())).fields["deposit"].value == 2300


def test_the_budget_holds_even_if_every_reply_is_as_long_as_it_may_be(lease):
    def longest(asked):
        return Say(RIGHT, tokens=(400, asked.body["max_tokens"]))

    with ModelServer(longest) as server, ThreadPoolExecutor(6) as threads:
        models = server.models("ollama:any", budget=4000)
        results = list(threads.map(lease, [models] * 6))
    assert 2800 < models.usage.tokens <= 4000
    assert sum(result.usage.tokens for result in results) == models.usage.tokens
    assert sum(went_on_offline(r) and "budget of 4,000 tokens" in faults(r)[0] for r in results) == 3


def test_a_server_that_counts_no_tokens_still_spends_the_budget(lease):
    with ModelServer(Say(RIGHT, tokens=(0, 0))) as server:
        assert lease(server.models()).usage.tokens > 200


def test_only_a_good_reply_is_reused_and_only_for_the_same_request(lease, tmp_path, monkeypatch):
    monkeypatch.setenv("TIEOUT_CACHE_DIR", str(tmp_path))
    with ModelServer("Sorry.", RIGHT) as server:
        _, fresh, again = (lease(server.models(cache=True)) for _ in range(3))
        others = lease(server.models("openai:other", cache=True)), lease(server.models(cache=True, temperature=1))
        for entry in tmp_path.glob("replies/*"):
            entry.write_bytes(b"damaged")
        mended = lease(server.models(cache=True))
    assert (again.usage.calls, again.usage.cached, again.usage.tokens) == (0, 1, 0)
    assert again.fields == fresh.fields == mended.fields
    assert [result.usage.calls for result in (fresh, *others, mended)] == [1, 1, 1, 1]


@pytest.mark.parametrize("provider", ["anthropic", "openai", "xai"])
def test_a_key_reaches_its_server_and_nothing_else(provider, lease, monkeypatch, caplog, tmp_path):
    monkeypatch.setenv(f"{provider.upper()}_API_KEY", f"{KEY}\n")
    monkeypatch.setenv("TIEOUT_CACHE_DIR", str(tmp_path))
    caplog.set_level(logging.DEBUG)
    quoting = (
        Fail(401, message=f"Wrong key {KEY}"),
        Fail(400, message=f"Bad header {KEY}"),
        citing(cite("deposit", KEY)),
    )
    with ModelServer(*quoting) as server:
        models = server.models(f"{provider}:any")
        results = [lease(models).to_dict() for _ in quoting]
        lease(server.models("ollama:any"))
    assert [KEY in str(asked.headers) for asked in server.requests] == [True, True, True, False]
    assert "Bad header [key]" in json.dumps(results)
    assert KEY not in json.dumps(results) + caplog.text + repr(models) + repr(vars(models)) + str(pickle.dumps(models))


def test_a_password_in_the_url_reaches_its_server_and_no_log(lease, caplog):
    caplog.set_level(logging.DEBUG)
    with ModelServer(RIGHT) as server:
        lease(server.models(url=server.url.replace("//", "//me:invented%2Fsecret@")))
    assert server.requests[0].headers["authorization"] == f"Basic {b64encode(b'me:invented/secret').decode()}"
    assert "/v1/chat/completions" in caplog.text
    assert "invented" not in caplog.text


def test_a_role_has_its_own_model_and_temperature(lease):
    with ModelServer(lambda asked: Fail(400) if asked.model == "own" else RIGHT) as server:
        names = "openai:general", "critic=openai:other", "extract=openai:own"
        lease(pickle.loads(pickle.dumps(server.models(*names, temperature={"extract": 0.4, "*": 0.9}))))
        assert lease(server.models("critic=openai:other")).usage.calls == 0
    assert [(asked.model, asked.body["temperature"]) for asked in server.requests] == [("own", 0.4), ("general", 0.4)]


def test_anthropic_gets_a_temperature_only_under_the_version_that_takes_one(lease):
    with ModelServer(RIGHT) as server:
        lease(server.models("anthropic:any"))
        lease(server.models("anthropic:any", temperature=0.3))
    sent = [(a.headers["anthropic-version"] == "2023-06-01", a.body.get("temperature")) for a in server.requests]
    assert sent == [(False, None), (True, 0.3)]


@pytest.mark.parametrize(
    ("models", "settings", "message"),
    [
        ([], {}, "no default model"),
        (["claude"], {}, "write PROVIDER:NAME"),
        (["qwen3:8b"], {}, "with a provider of pydantic-ai's"),
        (["openrouter:a/b"], {}, "OPENROUTER_API_KEY"),
        (["openrouter:a/b"], {"url": "http://me:secret@127.0.0.1:1"}, "holds a login"),
        ([7], {}, "or a pydantic-ai Model, not int"),
        (["anthropic:any"], {}, "set ANTHROPIC_API_KEY"),
        (["search=ollama:any"], {}, "cannot search the web"),
        (["ollama:a"], {"url": "localhost:1"}, "not a web address"),
        (["ollama:a", "openai:b"], {"url": "http://127.0.0.1:1"}, "ollama or openai; say which"),
        (["ollama:a"], {"url": {"olama": "http://127.0.0.1:1"}}, "no such model"),
        (["ollama:a"], {"temperature": float("nan")}, "from 0 to 2"),
        (["ollama:a"], {"concurrency": 0}, "concurrency is 0"),
        (["ollama:a"], {"budget": "10k"}, "budget is '10k'"),
    ],
)
def test_a_mistake_in_the_settings_is_told_before_any_call(models, settings, message):
    with pytest.raises(tieout.TieoutError, match=message):
        tieout.Models(*models, **settings)


@pytest.mark.parametrize("provider", ["anthropic", "openai"])
@pytest.mark.parametrize("ending", ["", "/", "/v1", "/v1/"])
def test_a_server_is_found_with_or_without_its_version(provider, ending, lease, monkeypatch):
    with ModelServer(RIGHT) as server:
        monkeypatch.setenv(f"{provider.upper()}_BASE_URL", server.url + ending)
        assert lease(f"{provider}:any").fields["deposit"].value == 2300


def test_the_command_takes_models_from_flags_or_settings_and_reports_tokens(lease, saved, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    line = ["extract", "lease.txt", "--schema", "lease.toml", "--json"]
    with ModelServer(RIGHT) as server:
        flagged = CliRunner().invoke(app, [*line, *server.flags("ollama:a:8b"), "--temperature", "extract=0.5"])
        saved(f'model = ["xai:b", "ollama:c"]\nmodel_url = ["xai={server.url}", "ollama={server.url}"]', "tieout.toml")
        settled = CliRunner().invoke(app, line)
    assert [(asked.model, asked.body["temperature"]) for asked in server.requests] == [("a:8b", 0.5), ("b", 0)]
    for run in (flagged, settled):
        assert json.loads(run.stdout)["fields"]["deposit"]["value"] == "2300"
        assert run.stderr == "1 model call: 100 tokens in, 20 out.\n"


def test_without_the_extra_a_job_works_and_a_model_is_one_line_of_error(lease, tmp_path):
    script = (
        "import sys, tieout; sys.modules.update(pydantic_ai=None, openai=None, anthropic=None);"
        "print(tieout.extract('lease.txt', 'lease.toml').fields['rent'].value); tieout.Models('ollama:any')"
    )
    run = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert run.stdout == "1150\n"
    assert "add the extra `models` with: " in run.stderr.splitlines()[-1]
