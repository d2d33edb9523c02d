"""A whole game of the demo, by real clicks in real Chromium."""

import asyncio
import os
import re
from random import Random

import pytest
from playwright.async_api import expect

from bot.demo.stage import open_stage
from harness.browser import find_chromium, open_page
from harness.club import seen
from harness.reading import Channel, Player, face_of


@pytest.mark.skipif(
    not find_chromium() and not os.environ.get("CI"), reason="needs Chromium on PATH or in CHROMIUM"
)
async def test_a_visitor_plays_a_whole_game_against_the_computer():
    expect.set_options(timeout=30_000)
    async with open_stage("en", Random(3)) as stage, open_page(stage.url) as page:
        await stage.start_game(computers=1, level="easy", variant="easy")
        outside = []
        page.on("request", lambda r: r.url.startswith(("http://127.0.0.1", "blob:")) or outside.append(r.url))

        def table():
            return Channel([seen(message) for message in stage.messages() if not message.is_ephemeral])

        async def click(button):
            async with page.expect_response(lambda response: response.url.endswith("/api/action")):
                await button.click()

        async def shows_what_the_bot_sent(message):
            buttons = page.locator(
                f"#channel-message-list > [data-message-id='{message.id}'] .component-button"
            )
            labels = [re.compile(re.escape(face_of(button))) for button in message.buttons()]
            await expect(buttons).to_have_text(labels)
            return buttons

        await expect(page.get_by_text("A simulation on your computer")).to_be_visible()
        await click(page.get_by_role("button", name="Begin"))
        await click(page.get_by_role("button", name="Show my card"))
        card = page.get_by_alt_text(re.compile("Your card, row by row"))
        await expect(card).to_be_visible()
        await stage.advance(100)  # what the running demo does ten times a second
        await expect(card).to_have_count(0)

        visitor, computers_flips = Player(1), 0
        while not table().having("rematch"):
            if choice := visitor.next_click(table()):
                _, message, custom_id = choice
                buttons = await shows_what_the_bot_sent(message)
                await click(
                    buttons.nth([button["custom_id"] for button in message.buttons()].index(custom_id))
                )
                continue
            if (
                table().panel.text.startswith("🤖")
                and "No match" in table().panel.text
                and not computers_flips
            ):
                computers_flips += 1
                await shows_what_the_bot_sent(table().the("flip"))  # with no click and no refresh
            await stage.advance(3)

        await expect(page.get_by_alt_text(re.compile("Place 1"))).to_be_visible()
        await click(page.get_by_role("button", name="My review"))
        await expect(page.get_by_alt_text(re.compile("every token turned up"))).to_be_in_viewport(ratio=0.99)
        assert computers_flips
        assert not outside
        assert not stage.env.errors


async def test_time_runs_by_itself():
    async with open_stage("pl") as stage:
        stop, before = asyncio.Event(), stage.env.now()
        running = asyncio.create_task(stage.run_in_real_time(stop))
        await asyncio.sleep(0)
        stop.set()
        await running
        assert stage.env.now() > before
        await stage.start_game()
        assert "Dołącz" in str(stage.messages()[0].components)
