"""What must hold at every step of any game."""

from collections import Counter
from dataclasses import replace
from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from bot.game import moves
from bot.game.chance import deal, roll
from bot.game.pieces import Token, Variant
from bot.game.rules import play
from bot.game.rulings import RULINGS
from bot.game.state import Face, Step
from bot.game.view import own_card, public_view
from bot.storage.formats import SNAPSHOT_VERSION, read_move, read_snapshot, write_move, write_snapshot
from bot.table.phases import Phase
from bot.table.players import Person
from bot.table.state import TableState
from harness.playthrough import ON_A_SERVER
from harness.position import imaginable_moves, is_legal

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=40)


@st.composite
def playthroughs(draw):
    """Each position of a game with the move made in it: any legal one, timeouts and leaving included."""
    rng = Random(draw(st.integers(0, 2**32)))
    game = deal(draw(st.integers(2, 4)), draw(st.sampled_from(Variant)), rng)
    game = replace(game, rulings=draw(st.sampled_from(sorted(RULINGS))))
    mishaps = draw(st.sampled_from([0, 0.01, 0.1]))
    steps = []
    while game.step is not Step.OVER:
        assert len(steps) < 20_000, "the game does not end"
        seat = rng.randrange(len(game.seats))
        aside = [moves.PlaceKept(seat, rng.randrange(9))] * (rng.random() < 0.2)
        aside += [rng.choice([moves.TimeOut()] * 5 + [moves.Leave(seat)])] * (rng.random() < mishaps)
        aside += [moves.ComeBack(seat)] * (rng.random() < 0.05)
        own = imaginable_moves(game, game.active)
        rng.shuffle(own)
        automatic = [moves.EndHourglass(), moves.Roll(roll(rng)), moves.Cover()]
        move = next((move for move in aside + automatic + own if is_legal(game, move)), None)
        assert move, "no move is legal"
        steps.append((game, move))
        game = play(game, move)
    return [*steps, (game, None)]


@seeded
@given(playthroughs())
def test_some_move_is_always_legal_and_every_game_ends(steps):
    last = steps[-1][0]
    assert last.ending
    assert not any(is_legal(last, move) for move in imaginable_moves(last, last.active))


@seeded
@given(playthroughs())
def test_tokens_are_conserved_and_never_move(steps):
    for (game, _), (before, _) in zip(steps[1:], steps, strict=False):
        assert game.pool == before.pool
        taken = Counter(token for token, face in zip(game.pool, game.faces, strict=True) if face is Face.GONE)
        held = Counter(
            token for seat in game.seats for token in seat.board + (Token.MULTI,) * seat.kept if token
        )
        assert taken == held
        assert all(
            now is Face.GONE for then, now in zip(before.faces, game.faces, strict=True) if then is Face.GONE
        )
        for then, now in zip(before.seats, game.seats, strict=True):
            assert all(old in (None, new) for old, new in zip(then.board, now.board, strict=True))


def snapshot(game):
    seats = len(game.seats)
    return TableState(1, ON_A_SERVER, (Person(4),) * seats, 0.5, Phase.PLAYING, game, (None,) * seats)


@seeded
@given(playthroughs())
def test_a_refused_move_changes_nothing(steps):
    for game, _ in steps[::11]:
        before = write_snapshot(snapshot(game))
        for seat in set(range(len(game.seats))) - {game.active}:
            legal = [move for move in imaginable_moves(game, seat) if is_legal(game, move)]
            assert all(isinstance(move, moves.PlaceKept) for move in legal)
        assert write_snapshot(snapshot(game)) == before


@seeded
@given(playthroughs())
def test_saving_and_loading_changes_nothing(steps):
    for (game, move), (following, _) in zip(steps, steps[1:], strict=False):  # noqa: RUF007
        loaded = read_snapshot(SNAPSHOT_VERSION, write_snapshot(snapshot(game)))
        assert loaded == snapshot(game)
        assert play(loaded.game, read_move(write_move(move))) == following


def with_other_secrets(game, seat, rng):
    hidden = [slot for slot, face in enumerate(game.faces) if face is Face.DOWN]
    swapped = dict(zip(hidden, rng.sample(hidden, len(hidden)), strict=True))
    pool = tuple(game.pool[swapped.get(slot, slot)] for slot in range(len(game.pool)))
    seats = tuple(
        other if i == seat and game.step is Step.STUDY else replace(other, card=other.card[::-1])
        for i, other in enumerate(game.seats)
    )
    return replace(game, pool=pool, seats=seats)


@seeded
@given(playthroughs())
def test_a_view_does_not_depend_on_what_its_seat_may_not_know(steps):
    rng = Random(0)
    for game, _ in steps:
        seat = rng.randrange(len(game.seats))
        other = with_other_secrets(game, seat, rng)
        assert (public_view(other), own_card(other, seat)) == (public_view(game), own_card(game, seat))
