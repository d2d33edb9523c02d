"""What the application's owner has set in Discord's portal, and the commands that it holds."""

import re
from types import SimpleNamespace

import discord
import pytest

from bot import registration
from bot.registration import INVITE_PERMISSIONS, Translator
from harness.loopback.world import ENTRY_POINT, NEEDED


def default_install(scopes, permissions):
    install = {"scopes": scopes, "permissions": str(permissions)}
    return {"integration_types_config": {"0": {"oauth2_install_params": install}}}


async def test_an_interactions_endpoint_stops_the_start_and_fails_the_check(host):
    host.discord.world.portal["interactions_endpoint_url"] = "http://127.0.0.1:9/interactions"
    for arguments, expected in ((), 78), (("check",), 1):
        status, output = await host.run(*arguments)
        assert (status, output.lower().count("endpoint url")) == (expected, 1), output
        assert not re.search("Traceback|Unclosed", output)
    assert host.discord.identifies == 0


@pytest.mark.parametrize(
    ("portal", "verdict", "words"),
    [
        ({"bot_require_code_grant": True}, "FAIL", "Requires OAuth2 Code Grant"),
        ({"integration_types_config": {"1": {}}}, "FAIL", "tick Guild Install"),
        ({"integration_types_config": {"0": {}, "1": {}}}, "note", "untick User Install"),
        ({"bot_public": False}, "note", "Public Bot"),
        (default_install(["applications.commands"], 0), "note", "add the scope `bot`"),
        (default_install(["bot"], NEEDED), "note", "add Create Public Threads to"),
        ({"custom_install_url": "http://127.0.0.1:9/?scope=applications.commands"}, "note", "adds no bot"),
    ],
)
async def test_what_spoils_an_invitation_is_named_and_the_bot_still_runs(host, portal, verdict, words):
    host.discord.world.portal = portal
    status, output = await host.run("check")
    assert re.search(f"(?m)^{verdict}  portal: .*{words}", output), output
    assert status == (verdict == "FAIL")
    await host.start()
    assert words in host.log.read_text()


async def test_a_portal_in_order_gets_no_line(host):
    host.discord.world.portal = default_install(["bot", "applications.commands"], INVITE_PERMISSIONS.value)
    status, output = await host.run("check")
    assert (status, "portal:" in output) == (0, False)


def registrations(host):
    return sum(call.route == "put_commands" for call in host.discord.calls)


async def test_commands_that_are_not_ours_are_kept(host):
    world = host.discord.world
    launch = {"id": "7", "name": "launch", "type": ENTRY_POINT, "handler": 2, "description": ""}
    world.overwrite_commands([launch])
    for _ in range(2):
        await host.start()
        await host.stop()
    assert [command["name"] for command in world.commands] == ["pstro", "launch"]
    assert launch.items() <= world.commands[1].items()
    assert registrations(host) == 1


async def test_a_removed_constraint_is_synced(host):
    def variant():
        return host.discord.world.commands[0]["options"][0]["options"][0]

    await host.start()
    await host.stop()
    variant()["min_length"] = 0
    assert "note  commands" in (await host.run("check"))[1]
    await host.start()
    assert (registrations(host), "min_length" in variant()) == (2, False)


@pytest.mark.parametrize(
    ("ours", "theirs", "same"),
    [
        ({}, {"max_value": 3}, False),
        ({"min_value": 0}, {}, False),
        ({}, {"choices": [{"name": "a", "value": "a"}]}, False),
        ({}, {"required": True}, False),
        ({"default_member_permissions": None}, {"default_member_permissions": "0"}, False),
        ({"name_localizations": {"pl": "a"}}, {"name_localizations": {"pl": "a", "de": "b"}}, False),
        ({"default_member_permissions": 32}, {"default_member_permissions": "32"}, True),
        ({"contexts": [0, 1]}, {"contexts": [1, 0]}, True),
        ({"required": False, "options": []}, {"version": "5", "name_localizations": None}, True),
    ],
)
def test_only_real_differences_count(ours, theirs, same):
    assert registration._agrees({"name": "x"} | ours, {"name": "x"} | theirs) == same


async def test_options_get_polish_names_and_commands_do_not(monkeypatch):
    catalogue = {"option: hourglass": "klepsydra", "hourglass": "Klepsydra stołu"}
    monkeypatch.setattr(registration, "voice", lambda _: lambda text: catalogue.get(text, text))

    async def polish(name, place):
        context = SimpleNamespace(location=discord.app_commands.TranslationContextLocation[place])
        return await Translator().translate(
            discord.app_commands.locale_str(name), discord.Locale.polish, context
        )

    assert await polish("hourglass", "parameter_name") == "klepsydra"
    assert await polish("level", "parameter_name") is None
    assert await polish("hourglass", "command_name") is None
