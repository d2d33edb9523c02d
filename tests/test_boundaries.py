"""What screens, the rest of the code and programs of others may reach."""

import re
from collections import Counter
from dataclasses import replace
from functools import partial
from graphlib import TopologicalSorter
from importlib import import_module
from pathlib import Path

import grimp
import pytest

from bot.game import moves
from bot.game.replay import replay
from bot.game.rulings import RULINGS, Rulings
from bot.game.state import Face
from bot.locales.languages import ENGLISH
from bot.screens import buttons
from bot.screens.layout import table_layout
from bot.screens.messages import MessageKey, MessageKind, PrivateDelivery
from bot.table.visibility import own_cards, table_view
from cogs import EXTENSIONS
from cogs.base import PstroCog
from harness.playthrough import PLAYERS, daily_deal, seeded_game, steps_of

ROOT = Path(__file__).parents[1]


def arguments_of(screen):
    return [arguments_of(each) if isinstance(each, partial) else each for each in screen.args]


@pytest.mark.parametrize(
    ("kind", "players"),
    [(seeded_game, PLAYERS), (partial(seeded_game, coordinates=True), PLAYERS), (daily_deal, PLAYERS[:1])],
)
def test_no_screen_is_given_anything_that_depends_on_anothers_secret(kind, players):
    def given(state):
        opened = {
            MessageKey(kind, seat): ENGLISH
            for kind in (MessageKind.CARD, MessageKind.BOARD)
            for seat in (0, 1)
        }
        screens = table_layout(table_view(state), own_cards(state, -1), 9, PrivateDelivery(opened)).screens
        return {key: arguments_of(screen) for key, screen in screens.items()}

    for draft in steps_of(kind("a"), players=players):
        state, game = draft.state, draft.game
        hidden = [slot for slot, face in enumerate(game.faces) if face is Face.DOWN]
        moved = dict(zip(hidden, hidden[1:] + hidden[:1], strict=True))
        other = replace(
            game,
            pool=tuple(game.pool[moved.get(slot, slot)] for slot in range(len(game.pool))),
            seats=(
                game.seats[0],
                *(seat if seat.helped else replace(seat, card=game.seats[0].card) for seat in game.seats[1:]),
            ),
        )
        assert given(replace(state, game=other, memories=(None,) * len(players), kind=kind("b"))) == given(
            state
        )


def test_a_seeded_game_has_the_same_deal_and_dice_however_it_is_played():
    def luck_of(*arguments):
        games = [draft.game for draft in steps_of(*arguments)]
        return games[0], list({game.turn: game.dice for game in games}.values())[:10]

    assert (
        luck_of(seeded_game("a"), 1, 1) == luck_of(seeded_game("a"), 2, 2) != luck_of(seeded_game("b"), 1, 1)
    )


def test_a_log_replays_under_the_rulings_that_it_was_played_under(monkeypatch):
    *_, draft = steps_of(seeded_game("a"))
    monkeypatch.setitem(RULINGS, 99, replace(RULINGS[1], quiet_rounds_to_end=1))
    assert isinstance(RULINGS[draft.game.rulings], Rulings)
    assert list(replay(draft.game, draft.moves))[-1][2] == draft.game
    with pytest.raises(moves.Refused):
        list(replay(replace(draft.game, rulings=99), draft.moves))


def test_one_module_knows_the_private_names_of_discord_py():
    private = re.compile(
        r"discord\.(http|gateway|webhook|state|shard)\b(?!\")|\.http\.|\._connection\b|\bRoute\b"
    )
    sources = [*ROOT.glob("bot/**/*.py"), *ROOT.glob("cogs/*.py")]
    assert [path.name for path in sources if private.search(path.read_text("utf-8"))] == ["raw.py"]


def test_no_modules_import_each_other_in_a_circle():
    graph = grimp.build_graph("bot", "cogs", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(list(TopologicalSorter(imports).static_order())) == len(graph.modules) > 100


def test_no_two_classes_share_a_name():
    sources = [*ROOT.glob("bot/**/*.py"), *ROOT.glob("cogs/*.py")]
    names = Counter(
        name for path in sources for name in re.findall(r"(?m)^class _?(\w+)", path.read_text("utf-8"))
    )
    assert len(names) > 100 and [name for name, count in names.items() if count > 1] == []


def test_every_button_is_bound_and_reads_back_what_it_draws():
    declared = [each for each in vars(buttons).values() if isinstance(each, buttons.ButtonId)]
    for extension in EXTENSIONS:
        import_module(extension)
    assert {button for cog in PstroCog.__subclasses__() for button, _ in cog.bindings} == set(declared)
    for button in declared:
        arguments = tuple(7 if parse is int else next(iter(parse)) for parse in button._parsers)
        assert button.read(button(*arguments).split(":")[1:]) == arguments
