"""A provider's web search, and the pages that it really found."""

import pytest
from model_server import ModelServer, Say
from pydantic import BaseModel, Field

from tieout.llm.messages import Request


class Found(BaseModel):
    summary: str = Field(description="What the web says.")


@pytest.mark.parametrize("provider", ["anthropic", "openai", "xai"])
def test_a_web_search_gives_the_pages_that_the_provider_found(provider):
    said = Say({"summary": "See https://example.org/made-up"}, links=("https://example.org/found", "javascript:x"))
    with ModelServer(said) as server:
        models = server.models("ollama:general", f"search={provider}:any", cache=True)
        replies = [models._ask(Request("search", "Look it up.", "The rate?", Found)) for _ in range(2)]
    assert [[link.url for link in reply.links] for reply in replies] == [["https://example.org/found"]] * 2
    assert [asked.searches for asked in server.requests] == [True, True]
    assert provider != "xai" or server.requests[0].body["tools"] == [{"type": "web_search"}]


def test_a_paused_search_is_taken_up_again():
    pages = "https://example.org/first", "https://example.org/second"
    with ModelServer(
        Say("Looking.", stop="paused", links=pages[:1]), Say({"summary": "So."}, links=pages[1:])
    ) as server:
        reply = server.models("search=anthropic:any")._ask(Request("search", "Look it up.", "The rate?", Found))
    assert (reply.output.summary, tuple(link.url for link in reply.links), reply.usage.tokens) == ("So.", pages, 240)
    assert [turn["role"] for turn in server.requests[1].body["messages"]] == ["user", "assistant"]


def test_footnotes_that_a_search_puts_in_its_reply_are_taken_out():
    with ModelServer('{"summary": "So.[[1]](https://example.org/a_(b))"[[2]](https://example.org/c)}') as server:
        reply = server.models("search=xai:any")._ask(Request("search", "Look it up.", "The rate?", Found))
    assert reply.output.summary == "So."
