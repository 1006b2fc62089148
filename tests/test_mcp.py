"""`tieout mcp`, called by the official client over standard input and output."""

import asyncio
import os
import sys

from example_filing import filing
from mcp import Client, StdioServerParameters

from tieout.mcp.folders import Folders
from tieout.mcp.server import server_for


def talking(server, talk):
    async def run():
        async with Client(server) as client:
            await talk(client)

    asyncio.run(run())


def test_a_client_calls_each_tool(saved, tmp_path):
    saved(filing(), "10-k.pdf")

    async def talk(client):
        async def call(tool, **arguments):
            result = await client.call_tool(tool, arguments)
            assert not result.is_error, result.content
            return result.structured_content

        assert [tool.name for tool in (await client.list_tools()).tools] == ["extract", "audit", "check", "ask", "tie"]
        costs = "Item,2024,2023\nRent,120,110\nHeating,75,70\nWater,31,28\nTotal,262,208\n"
        tied = await call("tie", path={"text": costs})
        assert (tied["ok"], [one["holds"] for one in tied["ties"]]) == (False, [False])
        extracted = await call("extract", path=str(tmp_path / "10-k.pdf"), schema="annual-report")
        assert extracted["fields"]["revenue"]["value"] == "1234000000"
        audited = await call("audit", values={"revenue": 1243e6}, path="10-k.pdf", schema="annual-report")
        assert audited["fields"]["revenue"]["status"] == "review"
        checked = await call("check", text="Net sales were $1,243 million in 2024.", sources=["."])
        assert (checked["ok"], checked["corrected_text"]) == (False, "Net sales were $1,234 million in 2024.")
        first = await call("ask", question="What was revenue in 2024?", sources=["10-k.pdf"])
        second = await call("ask", question="and the year before?", conversation=first["conversation"])
        assert (first["value"], second["value"]) == ("1234000000", "1102000000")

        for revenue, is_ok in ((410, True), (4100, False)):  # a file that has changed is read again
            saved(f"Item,2024\nRevenue,{revenue}\n", "figures.csv")
            assert (await call("check", text="Revenue was 410 in 2024.", sources=["figures.csv"]))["ok"] is is_ok

    line = ["-m", "tieout", "mcp", str(tmp_path)]
    talking(StdioServerParameters(command=sys.executable, args=line, env=dict(os.environ)), talk)


def test_nothing_outside_the_folders_is_read(saved, tmp_path):
    (allowed := tmp_path / "reports").mkdir()
    (tmp_path / "reports-private").mkdir()
    secret = saved("Item,2024\nPayroll,275\n", "reports-private/pay.csv")
    saved(secret.read_bytes(), "reports/.hidden.csv")
    saved("Item,2024\nRevenue,410\n", "reports/figures.csv")
    (allowed / "link.csv").symlink_to(secret)
    (allowed / "linked").symlink_to(secret.parent)

    async def talk(client):
        async def refusal(tool, **arguments):
            result = await client.call_tool(tool, arguments)
            return result.is_error and result.content[0].text

        claim = "Payroll was 275 in 2024."
        for name in (str(secret), "../reports-private/pay.csv", "link.csv", "linked", ".hidden.csv", "../absent"):
            assert "outside the folders" in await refusal("check", text=claim, sources=[name])
        schema = str(saved('[fields]\ntotal = "amount"\n', "own.toml"))
        assert "outside the folders" in await refusal("extract", path="figures.csv", schema=schema)
        assert (await refusal("extract", path="figure.csv")).endswith(f"there are {allowed / 'figures.csv'}")
        whole = await client.call_tool("check", {"text": claim, "sources": ["."]})
        assert whole.structured_content["claims"][0]["verdict"] == "unsupported"

    talking(server_for(Folders([allowed], None, None), None), talk)


def test_it_does_not_start_without_a_folder(command):
    run = command("mcp")
    assert (run.returncode, run.stdout, "only folders that you name" in run.stderr) == (2, "", True)
