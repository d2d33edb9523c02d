"""Reading messages and choosing clicks as a person does: from what is on the screen, and nothing else."""

import re
from dataclasses import dataclass, field
from functools import cache, cached_property
from random import Random

from bot.game.pieces import COLOURS, LUCK_DIE, Luck, Token
from bot.locales import voice
from bot.locales.languages import languages

FACE_DOWN, EMPTY = "❓", "🔲"
EMOJI = dict(zip([*COLOURS, Token.MULTI], ["❤️", "🔶", "⭐", "🍀", "🔵", "🟪", "🌈"], strict=True))
_PLAIN = {
    "empty": EMPTY,
    "gap": "▪️",
    **EMOJI,
    **{f"want_{colour}": f"{EMOJI[colour]}?" for colour in COLOURS},
}
_PLAIN |= {"fox": "🦊", "panda": "🐼", "frog": "🐸", "pig": "🐷"}
_PLAIN |= {f"empty_{animal}": EMPTY for animal in ("fox", "panda", "frog", "pig")}
OWN_EMOJI = re.compile(r"<:(\w+):\d+>")
TURN_VERBS = ("place", "exchange", "declare", "keep", "pass")


def sign_of(emoji_name):
    """The name of one of the bot's own emojis, without its hash."""
    return emoji_name.rpartition("_")[0]


def as_plain(emoji_name):
    """What one of the bot's own emojis shows, written as a plain emoji, so that a test holds for both."""
    sign = sign_of(emoji_name)
    return FACE_DOWN if re.fullmatch("[A-K][1-5]", sign) else _PLAIN[sign]


def walk(components):
    for component in components:
        yield component
        yield from walk(component.get("components", ()))


@dataclass(eq=False)
class Seen:
    """One message, from either simulator."""

    id: int
    channel_id: int
    content: str
    components: list
    files: list = field(default_factory=list)
    private: bool = False
    _indexed = None

    @property
    def text(self):
        return OWN_EMOJI.sub(lambda found: as_plain(found[1]), self.raw_text)

    @property
    def raw_text(self):
        lines = [
            self.content or "",
            *(part["content"] for part in walk(self.components) if part["type"] == 10),
        ]
        return "\n".join(filter(None, lines)).replace("\u200e", "")

    @property
    def alt(self):
        return " ".join(i["description"] for part in walk(self.components) for i in part.get("items", ()))

    @property
    def links(self):
        return [part["url"] for part in walk(self.components) if "url" in part]

    def buttons(self, verb=None, enabled=False):
        """Its buttons in order: all of them, or those with this verb, or only the live ones."""
        if self._indexed is not self.components:  # a write replaces the list
            self._indexed, self._by_verb = self.components, {None: []}
            for part in walk(self.components):
                if "custom_id" in part:
                    for key in (None, *part["custom_id"].split(":")[2:3]):
                        self._by_verb.setdefault(key, []).append(part)
        return [part for part in self._by_verb.get(verb, ()) if not (enabled and part.get("disabled"))]

    def button(self, verb, last=None):
        """The custom_id of the first live button with this verb, and this last argument."""
        ids = [button["custom_id"] for button in self.buttons(verb, enabled=True)]
        return next(each for each in ids if last is None or each.endswith(f":{last}"))

    def faces(self, verb):
        return [face_of(button) for button in self.buttons(verb)]

    @property
    def fields(self):
        """The buttons of its board, in order."""
        return [
            each
            for each in self.buttons()
            if re.search(r":(look|field|multi|place:\d+):\d$", each["custom_id"])
        ]

    @property
    def board(self):
        return [*map(face_of, self.fields)]

    @property
    def lit(self):
        """The custom_ids of the buttons that it asks for."""
        return [each["custom_id"] for each in self.buttons(enabled=True) if each["style"] != 2]


def face_of(button):
    if "id" in button.get("emoji", ()):
        return as_plain(button["emoji"]["name"])
    return button["emoji"]["name"] if button.get("emoji") else re.sub("[\u200a\u200b]", "", button["label"])


def points_in(message):
    """The points in a night's standings or trophy, by user id and best first."""
    lines = re.findall(r"<@(\d+)>[^\n·]*· ([\d.]+) point", message.text)
    return {int(user_id): float(points) for user_id, points in lines}


@dataclass
class Channel:
    messages: list

    def having(self, verb):
        return [message for message in self.messages if message.buttons(verb)]

    def offering(self, verb):
        """List the messages in which a button with this verb can be pressed."""
        return [message for message in self.messages if message.buttons(verb, enabled=True)]

    def the(self, verb):
        (message,) = self.having(verb)
        return message

    @property
    def panel(self):
        return self.the("board")

    @cached_property
    def _slots(self):
        """Each slot's message and button, in the newest game."""
        buttons = [(message, button) for message in self.messages for button in message.buttons("flip")]
        game = buttons[-1][1]["custom_id"].rpartition(":")[0] + ":" if buttons else ""
        slots = {
            int(b["custom_id"].removeprefix(game)): (m, b)
            for m, b in buttons
            if b["custom_id"].startswith(game)
        }
        return [slots[slot] for slot in sorted(slots)]

    @property
    def pool(self):
        return [face_of(button) for _, button in self._slots]

    @property
    def slots_left(self):
        return [slot for slot, (_, button) in enumerate(self._slots) if not button.get("disabled")]

    @property
    def order(self):
        """The panel's line that names the mover and says what they do."""
        return self.panel.text.splitlines()[1]

    @property
    def news(self):
        return self.panel.text.splitlines()[-1].removeprefix("-# ")

    @property
    def computers_turn(self):
        return "🤖" in self.order

    @property
    def to_move(self):
        return int(re.search(r"<@(\d+)>", self.panel.text)[1])

    def flip(self, slot):
        message, button = self._slots[slot]
        return message, button["custom_id"]


class Player:
    """Plays whichever seat is to move. It remembers each flip that it sees with the given chance."""

    def __init__(self, seed, memory=1.0):
        self.rng, self.memory, self.known, self._up = Random(seed), memory, {}, set()

    def look(self, channel):
        up = {slot: token for slot, face in enumerate(channel.pool) if (token := token_in(face))}
        self.known |= {
            s: face for s, face in up.items() if s not in self._up and self.rng.random() < self.memory
        }
        self._up = set(up)

    def next_click(self, channel):
        """(user id, message, custom_id), or None when there is nothing to do but wait."""
        self.look(channel)
        if len(channel.having("board")) != 1 or channel.computers_turn:
            return None
        panel, user = channel.panel, channel.to_move
        heading, prompt = panel.text.splitlines()[:2]
        live = [button["custom_id"] for button in panel.buttons(enabled=True)]
        choices = [each for each in live if each.split(":")[2] in TURN_VERBS]
        if aimed := [each for each in live if ":multi:" in each]:
            return user, panel, self.rng.choice(aimed)
        places = [each for each in choices if ":place:" in each]
        if places:
            return user, panel, self.rng.choice(places if self.rng.random() < 0.8 else choices)
        if panel.buttons("declare") or (choices and self.rng.random() < 0.2):
            return user, panel, self.rng.choice(choices)
        if not _orders_to_flip(*languages()).search(prompt):
            return None
        pool, in_prompt = channel.pool, [face for face in EMOJI.values() if face in prompt]
        wanted = [*(in_prompt or [face for face in EMOJI.values() if face in heading]), "🌈"]
        up = [slot for slot, face in enumerate(pool) if token_in(face)]
        covered = [slot for slot in channel.slots_left if slot not in up]
        remembered = [slot for slot in covered if self.known.get(slot) in wanted]
        fresh = [slot for slot in covered if slot not in self.known]
        slots = remembered or fresh or covered or up
        return (user, *channel.flip(self.rng.choice(slots))) if slots else None


@cache
def _orders_to_flip(*spoken):
    """Give a pattern for an order to flip: one with 👆, or one without it in any of these languages."""
    orders = (
        "{player}, **find {token}**",
        "{player}, **find hidden {token}**",
        "{player}, **tap your** 🌈 👇",
    )
    said = {voice(each)(order, player="\0", token="\0") for each in spoken for order in orders}
    return re.compile("|".join(["👆", *(".+".join(map(re.escape, each.split("\0"))) for each in said)]))


def token_in(face):
    """Give the token's emoji on a pool button, or None. With coordinates, the slot's name follows it."""
    return (
        None if face == FACE_DOWN else next((each for each in EMOJI.values() if face.startswith(each)), None)
    )


class LoadedDice(Random):
    """A seeded generator, except that the dice show `roll` (such as "blue grey") while that is set."""

    roll = None

    def choice(self, options):
        if self.roll and options is COLOURS:
            return Token(self.roll.split()[0])
        if self.roll and options is LUCK_DIE:
            return Luck(self.roll.split()[1])
        return super().choice(options)
