"""The demo in real Chromium: play as anyone, then photograph or measure what the visitor sees."""

from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import cached_property
from io import BytesIO
from itertools import cycle
from pathlib import Path

from PIL import Image

from bot.demo.simulation import open_simulation
from harness.browser import PHONE, open_page
from harness.reading import Channel
from harness.simcord_scene import click_button, seen

_CHAT = (
    "Is anyone around tonight?",
    "I am, once the kids are in bed. Shall we play something short, or the long one again?",
    "Something short. I still remember how the last one went, and I want my revenge.",
    "Fine by me. I'll put the kettle on first, so don't start until I say that I am back.",
)
_CHAT_MESSAGES = 12  # more than a screenful
_MOMENT = 0.001  # past a timer's time, whatever the rounding

# A style tag would be refused by the page's content security policy.
_SET_STYLE = """css => {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  document.adoptedStyleSheets = [sheet];
}"""
_MEASURE = """ids => {
  const box = (element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return [x, y, width, height];
  };
  const boxes = (id, what) =>
    [...document.querySelectorAll(`#channel-message-list > [data-message-id="${id}"] ${what}`)].map(box);
  return {
    timeline: box(document.querySelector("#channel-timeline")),
    bodies: ids.flatMap((id) => boxes(id, ".message-components")),
    buttons: ids.flatMap((id) => boxes(id, "button.component-button")),
  };
}"""


@dataclass(frozen=True)
class Rect:
    """In CSS pixels, from the top left corner of the screen."""

    x: float
    y: float
    width: float
    height: float

    @property
    def right(self):
        return self.x + self.width

    @property
    def bottom(self):
        return self.y + self.height

    def holds(self, other):
        across = self.x <= other.x and other.right <= self.right
        return across and self.y <= other.y and other.bottom <= self.bottom


@dataclass(frozen=True)
class Layout:
    timeline: Rect  # what is visible between the header and the message box
    table: Rect | None  # round the newest game's public messages, less the line with the bot's name
    buttons: dict  # custom_id: Rect, for all of that table's buttons

    @cached_property
    def pool(self):
        """The Rect of each slot's button, by slot."""
        parts = ((custom_id.split(":"), rect) for custom_id, rect in self.buttons.items())
        return {int(words[-1]): rect for words, rect in parts if words[2] == "flip"}


class Studio:
    """Plays in the demo and reads its page. Only `sync`, `measure` and `screenshot` wait for the page."""

    def __init__(self, simulation, page):
        self.simulation, self.page, self.visitor = simulation, page, simulation.visitor
        self.members = {self.visitor.id: self.visitor}
        self.place = simulation.channel

    @property
    def dm(self):
        return self.visitor.user.dm_channel

    @property
    def threads(self):
        return [place for place in self.simulation.places.all().values() if place.is_thread]

    @property
    def table(self):
        """The public messages of the place on screen."""
        return Channel([seen(m) for m in self.simulation.messages(self.place) if not m.is_ephemeral])

    def add_friend(self, nickname):
        member = self.simulation.guild.add_member(self.simulation.env.create_user(nickname))
        self.members[member.id] = member
        return member

    async def fill_with_chat(self):
        simulation = self.simulation
        people = [
            simulation.guild.add_member(simulation.env.create_user(name)) for name in ("Zosia", "Wojtek")
        ]
        async with simulation.turn:
            for _, person, line in zip(range(_CHAT_MESSAGES), cycle(people), cycle(_CHAT)):
                await person.send(simulation.channel, line)

    async def command(self, name, by=None, **options):
        """`/pstro <name>` in the place on screen, by the visitor unless another member is given."""
        member = by or self.visitor
        async with self.simulation.turn:
            if self.place.guild is None:
                return await member.user.slash(f"pstro {name}", **options)
            return await member.slash(self.place, f"pstro {name}", **options)

    async def click(self, user_id, message, custom_id):
        """Make a click, in the form that `Player.next_click` gives."""
        async with self.simulation.turn:
            return await click_button(self.simulation.env, self.members[user_id], message, custom_id)

    async def press(self, verb, by=None, last=None):
        message = self.table.the(verb)
        return await self.click((by or self.visitor).id, message, message.button(verb, last))

    async def ready(self, by=None):
        """Press Ready on the card in their DM."""
        member = by or self.visitor
        card = Channel([*map(seen, self.simulation.messages(member.user.dm_channel))]).the("ready")
        return await self.click(member.id, card, card.button("ready"))

    async def advance(self, seconds):
        """Move the clock on, and ring each timer on the way at its own time."""
        clock = self.simulation.clock
        end = clock.now() + seconds
        while (alarm := clock.next_alarm()) is not None and alarm <= end:
            await self.advance_to_next_timer()
        await self.simulation.advance(max(0, end - clock.now()))

    async def advance_to_next_timer(self):
        clock = self.simulation.clock
        await self.simulation.advance(max(0, clock.next_alarm() - clock.now()) + _MOMENT)

    def dismiss_private(self):
        for message in self.simulation.messages(self.place):
            if message.is_ephemeral:
                self.simulation.env.backend.delete_message(message.channel_id, message.id)

    async def go(self, place):
        self.place = place
        await self.sync()
        await self.page.evaluate("place => demo.goTo(place)", str(place.id))

    async def set_theme(self, theme):
        css = {"dark": "", "light": Path(__file__).with_name("light.css").read_text()}[theme]
        await self.page.evaluate(_SET_STYLE, css)

    async def sync(self):
        """Wait until the page shows all that the bot has sent, with its pictures."""
        async with self.simulation.turn:
            await self.simulation.preview.refresh()
        await self.page.evaluate("demo.catchUp()")

    async def screenshot(self):
        await self.sync()
        return Image.open(BytesIO(await self.page.screenshot()))

    async def measure(self):
        await self.sync()
        messages = _of_the_newest_game(self.table)
        found = await self.page.evaluate(_MEASURE, [str(message.id) for message in messages])
        ids = [custom_id for message in messages for custom_id in _custom_ids(message)]
        buttons = {custom_id: Rect(*box) for custom_id, box in zip(ids, found["buttons"], strict=True)}
        return Layout(Rect(*found["timeline"]), _around([Rect(*box) for box in found["bodies"]]), buttons)


def _of_the_newest_game(table):
    pools = table.having("flip")
    if not pools:
        return []
    game = pools[-1].buttons("flip")[0]["custom_id"].partition("flip")[0]
    return [m for m in table.messages if any(each.startswith(game) for each in _custom_ids(m))]


def _custom_ids(message):
    return [button["custom_id"] for button in message.buttons()]


def _around(rects):
    if not rects:
        return None
    x, y = min(rect.x for rect in rects), min(rect.y for rect in rects)
    return Rect(x, y, max(rect.right for rect in rects) - x, max(rect.bottom for rect in rects) - y)


@asynccontextmanager
async def open_studio(
    language="en",
    rng=None,
    *,
    nickname="Ola",
    size=PHONE,
    scale=1,
    theme="dark",
    chat=True,
    window=None,
    art=True,
):
    """Run the demo, and open it in a page of this size and theme."""
    async with (
        open_simulation(language, rng, art=art) as simulation,
        open_page(simulation.url, size, scale, window) as page,
    ):
        simulation.env.backend.get_user(simulation.visitor.id).name = nickname
        studio = Studio(simulation, page)
        if chat:
            await studio.fill_with_chat()
        # A phone has the channel's name where the demo has its tabs.
        await page.evaluate("document.querySelector('.with-places').classList.remove('with-places')")
        await studio.set_theme(theme)
        await studio.sync()
        yield studio
