"""The demo, by real clicks in real Chromium."""

import asyncio
import os
import re
from random import Random

import discord
import pytest
from playwright.async_api import expect

from bot.demo.simulation import open_simulation
from harness.browser import DESKTOP, PHONE, find_chromium, open_page
from harness.reading import Channel, Player
from harness.simcord_scene import seen
from harness.studio import Studio, open_studio

pytestmark = pytest.mark.asyncio(loop_scope="module")
needs_chromium = pytest.mark.skipif(
    not find_chromium() and not os.environ.get("CI"), reason="needs Chromium on PATH or in CHROMIUM"
)

LAPTOP = (1280, 720)
# What the tests of scrolling press.
LABELS = {
    "rematch": "Rematch",
    "add a computer": re.compile(r"🤖 Add$"),
    "begin": "Begin",
    "show my card": "Show my card",
    "ready": "Ready",
}


def own_emojis(message):
    return [each["emoji"]["name"] for each in message.buttons() if "id" in each.get("emoji", ())]


@needs_chromium
async def test_a_visitor_plays_a_whole_game_against_the_computer(window):
    expect.set_options(timeout=30_000)
    async with (
        open_simulation("en", Random(3)) as simulation,
        open_page(simulation.url, window=window) as page,
    ):
        await simulation.start_game(computers=1, level="easy", variant="easy")
        outside = []
        page.on("request", lambda r: r.url.startswith(("http://127.0.0.1", "blob:")) or outside.append(r.url))

        def table():
            return Channel([seen(message) for message in simulation.messages() if not message.is_ephemeral])

        async def click(button):
            async with page.expect_response(lambda response: response.url.endswith("/api/action")):
                await button.click()

        async def shows_what_the_bot_sent(message):
            buttons = page.locator(
                f"#channel-message-list > [data-message-id='{message.id}'] .component-button"
            )
            await expect(buttons).to_have_count(len(message.buttons()))
            shown = page.locator(f"#channel-message-list > [data-message-id='{message.id}']")
            await page.wait_for_function(
                "([message, names]) => `${[...message.querySelectorAll('button img')]"
                ".filter(each => each.naturalWidth).map(each => each.alt)}` === `${names}`",
                arg=[await shown.element_handle(), own_emojis(message)],
            )
            await expect(buttons).to_contain_text([each.get("label", "") for each in message.buttons()])
            return buttons

        await expect(page.get_by_text("A simulation on your computer")).to_be_visible()
        await click(page.get_by_role("button", name="Begin"))
        await click(page.get_by_role("button", name="Show my card"))
        card = page.get_by_alt_text(re.compile("Your card, row by row"))
        await expect(card).to_be_visible()
        await simulation.advance(100)  # what the running demo does ten times a second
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
            if table().computers_turn and ": no match" in table().order and not computers_flips:
                computers_flips += 1
                await shows_what_the_bot_sent(table().the("flip"))  # with no click and no refresh
            await simulation.advance(1.5)

        await expect(page.get_by_alt_text(re.compile("Place 1"))).to_be_visible()
        await click(page.get_by_role("button", name="My review"))
        await expect(page.get_by_alt_text(re.compile("every token turned up"))).to_be_in_viewport(ratio=0.99)
        assert computers_flips
        assert not outside
        assert not simulation.env.errors


async def test_time_runs_by_itself():
    async with open_simulation("pl") as simulation:
        stop, before = asyncio.Event(), simulation.env.now()
        running = asyncio.create_task(simulation.run_in_real_time(stop))
        await asyncio.sleep(0)
        stop.set()
        await running
        assert simulation.env.now() > before
        await simulation.start_game()
        assert "Dołącz" in str(simulation.messages()[0].components)


async def catch_up(page):
    await page.evaluate("demo.catchUp()")


def tab(page, name):
    return page.locator("#places").get_by_role("button", name=name)


async def is_in(page, name):
    await expect(tab(page, name)).to_have_attribute("aria-current", "page")
    await catch_up(page)


async def type_command(page, name):
    await page.locator("#channel-composer-input").press_sequentially(f"/{name}")
    await page.get_by_role("option", name=re.compile(name)).click()
    await page.keyboard.press("Enter")


@needs_chromium
async def test_the_hourglass_tells_the_true_time(window):
    async with (
        open_simulation("en", Random(3)) as simulation,
        open_page(simulation.url, window=window) as page,
    ):
        await simulation.start_game(computers=1, hourglass=100, turn_timer=600)
        await simulation.advance(70)  # a visitor who reads the lobby first
        await page.get_by_role("button", name="Begin").click()
        countdown = page.locator("time.discord-timestamp")
        await expect(countdown).to_have_text("in 100 seconds")
        for seconds, shown in ((1, "in 99 seconds"), (90, "in 9 seconds")):
            await simulation.advance(seconds)
            await catch_up(page)
            assert await countdown.text_content() == shown


@needs_chromium
async def test_the_card_and_the_board_are_in_the_dm_which_is_marked_until_it_is_read(window):
    async with (
        open_simulation("en", Random(3)) as simulation,
        open_page(simulation.url, window=window) as page,
    ):
        await simulation.start_game(computers=1, variant="easy")
        await expect(tab(page, "DM with Pstro")).to_have_accessible_name("DM with Pstro")
        await page.get_by_role("button", name="Begin").click()
        await tab(page, "DM with Pstro: something new").click()
        card = page.get_by_alt_text(re.compile("Your card, row by row"))
        await expect(card).to_be_in_viewport()
        await expect(page.locator("#places .has-news")).to_have_count(0)

        await simulation.advance(100)
        await expect(card).to_have_count(0)
        await expect(tab(page, "simulation: something new")).to_be_visible()
        visitor, studio = Player(1), Studio(simulation, page)

        def board():
            return seen(simulation.messages(studio.dm)[-1])

        while not (choice := visitor.next_click(studio.table)) or ":place:" not in choice[2]:
            if choice:
                await studio.click(*choice)
            else:
                await simulation.advance(3)
        await studio.sync()
        first_field = page.locator("#channel-message-list button.component-button").first
        empty = own_emojis(board())[0]
        await first_field.click()
        await expect(first_field).not_to_have_accessible_name(empty)
        await expect(first_field).to_have_accessible_name(own_emojis(board())[0])
        assert not simulation.env.errors


@needs_chromium
async def test_commands_buttons_links_and_mentions_work_in_every_place(window):
    async with open_simulation("en") as simulation, open_page(simulation.url, window=window) as page:
        bot, heard, threads = simulation.env.bot, [], []
        dm, timeline = simulation.visitor.user.dm_channel, page.locator("#channel-timeline")

        async def wave(interaction):
            heard.append(("click", interaction.channel_id))
            await interaction.response.edit_message(content="Waved", view=None)

        @bot.tree.command(description="Shows the way")
        async def signpost(interaction: discord.Interaction):
            heard.append(("command", interaction.channel_id))
            if not threads:
                kind = discord.ChannelType.public_thread
                threads.append(await interaction.channel.create_thread(name="Table 1", type=kind))
                lines = [await threads[0].send(f"Line {number}\n.\n.\n.") for number in range(12)]
                threads.append(lines[0].jump_url)
            view, button = discord.ui.View(timeout=None), discord.ui.Button(label="Wave")
            button.callback = wave
            view.add_item(button)
            view.add_item(
                discord.ui.Button(label="To the DM", url=f"https://discord.com/channels/@me/{dm.id}")
            )
            view.add_item(discord.ui.Button(label="To the first line", url=threads[1]))
            await interaction.response.send_message(
                f"<#{simulation.channel.id}> or <#{threads[0].id}>", view=view
            )

        async with simulation.turn:
            await bot.tree.sync()
            await simulation.preview.refresh()
        await catch_up(page)

        async def follow(link, place):
            await page.get_by_role("link", name=link).last.click()
            await is_in(page, place)

        await type_command(page, "signpost")
        await expect(tab(page, "Table 1: something new")).to_be_visible()
        await follow("#Table 1", "Table 1")
        await expect(timeline.get_by_text("Line 11")).to_be_in_viewport()
        await type_command(page, "signpost")
        await follow("To the DM", "DM with Pstro")
        await type_command(page, "signpost")
        await follow("To the first line", "Table 1")
        await expect(timeline.get_by_text("Line 0")).to_be_in_viewport()
        await tab(page, "DM with Pstro").click()
        await is_in(page, "DM with Pstro")
        await follow("#simulation", "simulation")

        for name in ("simulation", "Table 1", "DM with Pstro"):
            await tab(page, name).click()
            await is_in(page, name)
            await page.get_by_role("button", name="Wave").click()
            await expect(timeline.get_by_text("Waved")).to_be_visible()
        places = [simulation.channel.id, threads[0].id, dm.id]
        assert heard == [(kind, place) for kind in ("command", "click") for place in places]
        assert window.pages[1:] == [page]  # after the blank tab
        assert page.url == simulation.url

        await tab(page, "Table 1").click()
        await is_in(page, "Table 1")
        await threads[0].delete()
        await is_in(page, "simulation")
        await expect(tab(page, "Table 1")).to_have_count(0)
        await expect(timeline.get_by_text("Waved")).to_be_visible()
        assert not simulation.env.errors


@needs_chromium
async def test_the_studio_measures_a_table_at_the_foot_of_a_full_channel_in_either_theme(window):
    async with open_studio(rng=Random(1), window=window) as studio:
        assert await studio.page.locator("#channel-timeline").evaluate("view => view.scrollTop") > 0
        await studio.advance(86_400)  # longer than SimCord keeps an idle page
        await studio.command("start")
        friend = studio.add_friend("Kuba")
        await studio.press("join", by=friend)
        await studio.press("begin")
        await studio.ready()
        await studio.ready(friend)

        layout = await studio.measure()
        assert sorted(layout.pool) == list(range(26))
        assert layout.timeline.holds(layout.table)
        assert all(layout.table.holds(button) for button in layout.pool.values())
        assert layout.pool[5].x == layout.pool[0].x < layout.pool[1].x
        assert layout.pool[5].y > layout.pool[0].y == layout.pool[1].y

        dark = await studio.screenshot()
        await studio.set_theme("light")
        light = await studio.screenshot()
        assert dark.size == (390, 844)
        assert dark.convert("L").getpixel((2, 400)) < 80 < 240 < light.convert("L").getpixel((2, 400))
        assert await studio.measure() == layout


async def press(page, action, message=None):
    """Click the newest button for this action, in one message or in any, and wait for what comes of it."""
    within = message or page.locator("#channel-message-list")
    async with page.expect_response(lambda response: response.url.endswith("/api/action")):
        await within.get_by_role("button", name=LABELS[action]).last.click()
    await catch_up(page)


def private_card(page):
    picture = page.get_by_alt_text(re.compile("Your card, row by row"))
    return page.locator(".channel-message").filter(has=picture).last


async def from_the_bottom(page):
    """How many pixels the page is scrolled up by."""
    timeline = page.locator("#channel-timeline")
    return await timeline.evaluate("view => view.scrollHeight - view.scrollTop - view.clientHeight")


async def scroll_up(page, pixels):
    """Turn the mouse wheel, backwards if `pixels` is negative, and wait for the page to stop."""
    timeline = page.locator("#channel-timeline")
    await timeline.hover()
    await timeline.evaluate("view => { window.stopped = new Promise((done) => (view.onscrollend = done)); }")
    await page.mouse.wheel(0, -pixels)
    await page.evaluate("stopped.then(() => {})")


async def make_a_move(studio, visitor):
    """Make the next move, be it the visitor's or a computer's, without touching the page."""
    if choice := visitor.next_click(studio.table):
        await studio.click(*choice)
    else:
        await studio.advance_to_next_timer()


async def begin_a_game(studio):
    for action in ("begin", "show my card"):
        await press(studio.page, action)
        assert await from_the_bottom(studio.page) == 0, action
    await press(studio.page, "ready", private_card(studio.page))


@needs_chromium
@pytest.mark.parametrize("size", [PHONE, LAPTOP, DESKTOP], ids=["phone", "laptop", "desktop"])
async def test_the_page_follows_the_table_into_a_rematch(window, size):
    async with (
        open_simulation("en", Random(3)) as simulation,
        open_page(simulation.url, size, window=window) as page,
    ):
        studio, visitor = Studio(simulation, page), Player(1)
        await simulation.start_game(computers=1, level="easy", variant="easy")
        await begin_a_game(studio)
        while not studio.table.having("rematch"):
            await make_a_move(studio, visitor)
        await studio.sync()

        for action in ("rematch", "add a computer", "add a computer"):
            await press(page, action)
            assert await from_the_bottom(page) == 0, action
        await begin_a_game(studio)
        for _ in range(3):
            layout = await studio.measure()
            assert await from_the_bottom(page) == 0
            assert layout.timeline.holds(layout.pool[25])
            await make_a_move(studio, visitor)
        assert not simulation.env.errors


@needs_chromium
async def test_the_page_stays_at_the_bottom_when_the_channel_shrinks_and_at_once_grows(window):
    async with open_studio(rng=Random(3), window=window) as studio:
        # As when the messages on screen go, and a new picture loads before the next frame.
        await studio.page.locator("#channel-message-list").evaluate("""async (list) => {
          while (list.children.length > 2) list.lastChild.remove();
          list.getBoundingClientRect();
          list.lastChild.style.paddingBottom = "2000px";
          for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
        }""")
        assert await from_the_bottom(studio.page) == 0


@needs_chromium
async def test_a_visitor_who_scrolls_up_is_left_there_until_they_act_or_scroll_back(window):
    async with open_studio(rng=Random(3), window=window) as studio:
        page, visitor = studio.page, Player(1)
        await studio.command("start", computers=1, level="easy", variant="easy")
        await studio.sync()

        await scroll_up(page, 30)
        await press(page, "add a computer")  # near the bottom, and it posts nothing
        assert await from_the_bottom(page) == 0

        for action in ("begin", "show my card"):
            await press(page, action)
        await scroll_up(page, 600)
        await press(page, "show my card")  # far from the bottom, where its answer comes
        assert await from_the_bottom(page) == 0

        await press(page, "ready", private_card(page))
        await scroll_up(page, 900)
        being_read = page.get_by_text("Is anyone around tonight?").last
        place, computers_moves = await being_read.bounding_box(), 0
        while computers_moves < 5:
            computers_moves += bool(studio.table.computers_turn)
            await make_a_move(studio, visitor)
            await studio.sync()
            assert await being_read.bounding_box() == place

        await scroll_up(page, -5000)
        await studio.fill_with_chat()
        await studio.sync()
        assert await from_the_bottom(page) == 0

        await scroll_up(page, 900)
        await type_command(page, "pstro rules")
        await catch_up(page)
        assert await from_the_bottom(page) == 0


async def test_what_the_page_sends_waits_for_a_game_that_is_being_started():
    """SimCord would refuse it, and the page would then keep its buttons disabled for good."""
    async with open_simulation("en", Random(3)) as simulation:
        starting = asyncio.create_task(simulation.start_game(computers=1))
        await asyncio.sleep(0)
        async with simulation.turn:  # as each of the page's actions does
            assert simulation.messages()
        await starting
