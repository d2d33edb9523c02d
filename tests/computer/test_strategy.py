from dataclasses import replace
from random import Random

import pytest

from benchmarks.computers import PAIRINGS, play_out, win_rate
from bot.computer.memory import Level, Memory, Trace, recall, study, watch
from bot.computer.strategy import choose
from bot.engine.venue import ServerChannel
from bot.game import moves
from bot.game.pieces import Variant
from bot.game.state import Step
from bot.game.view import public_view
from bot.table import lobby, play
from bot.table.draft import TableDraft
from bot.table.kinds import ServerGame
from bot.table.options import Options
from bot.table.players import Computer, Person
from bot.table.state import TableState
from harness.position import A, after, position, tokens


def knowing(card="", **pool):
    traces = [Trace(field, token, 999) for field, token in enumerate(tokens(card)) if token]
    return Memory(tuple(traces), tuple(Trace(slot, tokens(name[0])[0], 999) for name, slot in pool.items()))


def decision(game, memory, level=Level.HARD):
    return choose(public_view(game), memory, level, Random(0))


def table_game(seed, level, tamper=lambda game: game):
    """The moves of a game at a real table, between a person with no memory and two computers."""
    players = (Person(1), Computer(level), Computer(level))
    draft = TableDraft(
        TableState(1, ServerGame(ServerChannel(1, 1), Options(Variant.EASY)), players, 0), 0, Random(seed)
    )
    lobby.begin(draft, 1)
    draft.state = replace(draft.state, game=tamper(draft.game))
    play.ready(draft, 1)
    while not draft.state.over:
        if draft.game.step is Step.REVEAL:
            play.make_move(draft, moves.Cover())
        elif draft.game.active:
            play.play_computer(draft)
        else:
            play.make_move(
                draft, choose(public_view(draft.game), Memory(), Level.EASY, Random(draft.game.turn))
            )
    return draft.moves


@pytest.mark.parametrize("level", Level)
def test_swapping_unseen_tokens_and_cards_changes_no_decision(level):
    for seed in range(15):
        played = table_game(seed, level)
        # Everything but the next flip's outcome is the same, up to the first flip of a swapped token.
        so_far = played[: len(played) // 2]
        shown = {move.slot for move in so_far[:-1] if isinstance(move, moves.Flip)}

        def swap_unseen(game, shown=shown):
            unseen = [slot for slot in range(len(game.pool)) if slot not in shown]
            moved = dict(zip(unseen, unseen[1:] + unseen[:1], strict=True))
            pool = tuple(game.pool[moved.get(slot, slot)] for slot in range(len(game.pool)))
            assert pool != game.pool
            # The computers have studied already: from here on not even their own cards may matter.
            return replace(game, pool=pool, seats=tuple(replace(s, card=s.card[::-1]) for s in game.seats))

        assert table_game(seed, level, swap_unseen)[: len(so_far)] == so_far


@pytest.mark.parametrize("level", Level)
def test_every_level_exchanges_and_keeps_multis(level):
    log = []
    for seed in range(30):
        play_out([level, level], Variant.HARD, Random(seed), log)
    options = {
        moves.Flip,
        moves.Place,
        moves.Exchange,
        moves.Declare,
        moves.Keep,
        moves.PlaceKept,
    }
    assert options <= set(map(type, log))


@pytest.mark.parametrize(("stronger", "weaker"), PAIRINGS)
def test_each_level_beats_the_one_below(stronger, weaker):
    assert win_rate(stronger, weaker, Variant.HARD, 60) >= 0.65


def test_levels_differ_in_memory_and_all_forget_with_time():
    rng, shown = Random(0), after(position("r b"), moves.Flip(A, 0))
    views = public_view(shown), public_view(after(shown, moves.Cover()))
    kept = {}
    for level in Level:
        memories = [watch(study(tokens("royg"), level, rng), *views, level, rng) for _ in range(300)]
        kept[level] = [
            sum(len(recall(getattr(m, of), turn)) for m in memories)
            for of in ("pool", "card")
            for turn in (2, 40)
        ]
        pool_now, pool_later, card_now, card_later = kept[level]
        assert pool_later < pool_now
        assert card_later < card_now
    assert all(easy < normal < hard for easy, normal, hard in zip(*kept.values(), strict=True))


def test_it_picks_what_it_remembers_and_exchanges_for_what_it_needs():
    game, memory = position("y g b r", roll="blue grey"), knowing("royg", blue=2, red=3)
    played = []
    while game.active == A:
        played.append(decision(game, memory))
        game = after(game, played[-1])
    assert [type(move).__name__ for move in played] == ["Flip", "Exchange", "Declare", "Flip", "Place"]
    assert game.seats[A].board == tokens("r...")


def test_it_skips_a_second_pick_and_leaves_a_match_that_it_has_no_use_for():
    game = after(position("b y", roll="blue pstro", boards=("roy.", "....")), moves.Flip(A, 0))
    assert decision(game, knowing("royb"), Level.EASY) == moves.Pass(A)
    game = position("b y", roll="blue pstro", boards=("ro..", "...."), kept=(2,))
    assert decision(after(game, moves.Flip(A, 0), moves.Pass(A)), knowing(), Level.EASY) == moves.Pass(A)


def test_hard_ends_the_game_with_a_wrong_token_only_if_that_wins():
    def with_a_useless_blue(rival, level):
        game = after(position("b y", boards=("roy.", rival)), moves.Flip(A, 0))
        return decision(game, knowing("royg"), level)

    assert with_a_useless_blue("r...", Level.HARD) == moves.Place(A, 3)
    assert with_a_useless_blue("roy.", Level.HARD) == moves.Exchange(A)
    assert with_a_useless_blue("r...", Level.NORMAL) == moves.Exchange(A)


def test_hard_holds_its_multis_back_when_ending_would_lose():
    def with_a_kept_multi(rival, level):
        return type(decision(position(boards=("rob.", rival), kept=(1,)), knowing("royg"), level))

    assert with_a_kept_multi("r...", Level.HARD) is moves.PlaceKept
    assert with_a_kept_multi("roy.", Level.HARD) is moves.Flip
    assert with_a_kept_multi("roy.", Level.NORMAL) is moves.PlaceKept
