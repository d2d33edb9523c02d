"""A player who has only what a screen reader gives: words, and the names of the emojis on buttons."""

import re

from harness.reading import sign_of

COLOURS = ("red", "orange", "yellow", "green", "blue", "purple")
_TOKEN = "|".join((*COLOURS, "Multi"))


def spoken(text):
    return " ".join(re.sub(r"[^\x20-\x7e]|\*", " ", text).split())


def name_of(button):
    return spoken(button["label"]) if "label" in button else sign_of(button["emoji"]["name"])


def named(message, verb):
    """The live buttons with this verb, by what is read out for them."""
    return {name_of(button): button["custom_id"] for button in message.buttons(verb, enabled=True)}


class Listener:
    """Plays an English table with `coordinates`, and forgets nothing."""

    def __init__(self, user_id, card_text):
        self.user_id, self.pool = user_id, {}
        self._sought = []
        self.card = dict(re.findall(rf"([A-C][1-3]) ({_TOKEN})", spoken(card_text)))

    def listen(self, table):
        said = spoken(table.panel.text)
        self.pool |= re.findall(rf"([A-K][1-5]) is ({_TOKEN})", said)
        for first, second, token in re.findall(rf"([A-K][1-5]) and ([A-K][1-5]) are ({_TOKEN})", said):
            self.pool |= {first: token, second: token}

    def next_click(self, table):
        panel = table.panel
        prompt, news = spoken(table.order), spoken(table.news)
        if table.to_move != self.user_id:
            return None
        # A token that lies face up may be read by its colour. Its place in the row then gives its name.
        in_order = [(pool, button) for pool in table.having("flip") for button in pool.buttons("flip")]
        slots = {
            f"{'ABCDEFGHIJK'[slot // 5]}{slot % 5 + 1}": (pool, button["custom_id"])
            for slot, (pool, button) in enumerate(in_order)
            if not button.get("disabled")
        }
        needed = list(self.card.values())
        if fields := named(panel, "place"):
            hand = re.search(_TOKEN, news)[0]
            fitting = [field for field in fields if hand in (self.card[field], "Multi")]
            if not fitting and named(panel, "exchange"):
                return panel, named(panel, "exchange")["Exchange"]
            del self.card[field := (fitting or list(fields))[0]]
            return panel, fields[field]
        if colours := named(panel, "declare"):
            located = [colour for name, colour in self.pool.items() if name in slots and colour in needed]
            return panel, colours[(located or needed)[0]]
        if not re.search("find|flip", prompt):
            return None
        if "one more" not in prompt:
            self._sought = needed if "any" in prompt else [re.search(_TOKEN, prompt)[0]]
        barred = re.findall("[A-K][1-5]", news)
        if "hidden" in prompt:
            barred += re.findall("[A-K][1-5]", " ".join(pool.text for pool in table.having("flip")))
        free = [name for name in slots if name not in barred]
        known = [name for name in free if self.pool.get(name) in (*self._sought, "Multi")]
        return slots[(known or [name for name in free if name not in self.pool] or free)[0]]
