"""A player who reads no emoji and no picture: only the words, as a screen reader gives them."""

import re

COLOURS = ("red", "orange", "yellow", "green", "blue", "purple")
_TOKEN = "|".join((*COLOURS, "Multi"))


def spoken(text):
    return " ".join(re.sub(r"[^\x20-\x7e]|\*", " ", text).split())


def named(message, verb):
    """The live buttons with this verb, by what is read out for them."""
    return {
        spoken(button.get("label", "")): button["custom_id"] for button in message.buttons(verb, enabled=True)
    }


class Listener:
    """Plays an English table with `coordinates`, and forgets nothing."""

    def __init__(self, user_id, card_text):
        self.user_id, self.pool = user_id, {}
        self.card = dict(re.findall(rf"([A-C][1-3]) ({_TOKEN})", spoken(card_text)))

    def listen(self, table):
        said = spoken(table.panel.text)
        self.pool |= re.findall(rf"([A-K][1-5]) is ({_TOKEN})", said)
        for first, second, token in re.findall(rf"([A-K][1-5]) and ([A-K][1-5]) are ({_TOKEN})", said):
            self.pool |= {first: token, second: token}

    def next_click(self, table):
        panel = table.panel
        heading, prompt, news = map(spoken, panel.text.splitlines()[:3])
        if re.search(r"<@(\d+)>", heading)[1] != str(self.user_id):
            return None
        slots = {
            name: (pool, click)
            for pool in table.having("flip")
            for name, click in named(pool, "flip").items()
        }
        needed = list(self.card.values())
        if fields := named(panel, "place"):
            hand = re.search(_TOKEN, prompt)[0]
            fitting = [field for field in fields if hand in (self.card[field], "Multi")]
            if not fitting and named(panel, "exchange"):
                return panel, named(panel, "exchange")["Exchange"]
            del self.card[field := (fitting or list(fields))[0]]
            return panel, fields[field]
        if colours := named(panel, "declare"):
            located = [colour for name, colour in self.pool.items() if name in slots and colour in needed]
            return panel, colours[(located or needed)[0]]
        if not re.search("Flip|Take", prompt):
            return None
        lying_up = re.findall("[A-K][1-5]", " ".join(pool.text for pool in table.having("flip")))
        barred = re.findall("[A-K][1-5]", panel.text.splitlines()[1]) + (
            lying_up if "hidden" in prompt else []
        )
        barred += re.findall(r"Waiting: ([A-K][1-5])", spoken(panel.text))
        sought = (
            needed
            if "Take" in prompt
            else [re.search(_TOKEN, prompt if "one more" not in prompt else news)[0]]
        )
        free = [name for name in slots if name not in barred]
        known = [name for name in free if self.pool.get(name) in (*sought, "Multi")]
        return slots[(known or [name for name in free if name not in self.pool] or free)[0]]
