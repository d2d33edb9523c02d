"""A test for each rule (R), ruling (H) and worked case in docs/rules.md."""

from collections import Counter
from random import Random

import pytest

from bot.game.chance import deal, give_help, roll
from bot.game.moves import (
    ComeBack,
    Cover,
    CutShort,
    Declare,
    EndHourglass,
    Exchange,
    Flip,
    Keep,
    Leave,
    Pass,
    Place,
    PlaceKept,
    Refusal,
    Roll,
    TimeOut,
)
from bot.game.pieces import COLOURS, LUCK_DIE, Luck, Token, Variant
from bot.game.scoring import standings, tie_break_decided
from bot.game.state import Ending, Face, Step
from bot.game.view import own_card, public_view
from harness.position import A, B, C, after, board_of, dice, miss_a_turn, pool_of, position, refusal

THREE = ("....", "....", "....")


def ranking(game):
    return [(standing.seat, standing.place, standing.score) for standing in standings(game)]


@pytest.mark.parametrize("players", [1, 5])
def test_r1_two_to_four_players(players):
    with pytest.raises(ValueError, match="2–4 players"):
        deal(players, Variant.HARD, Random(0))


def test_r1_anyone_may_start_and_turns_go_in_seat_order():
    assert {deal(4, Variant.EASY, Random(seed)).first for seed in range(40)} == {0, 1, 2, 3}
    game = after(position(boards=THREE, first=B, step=Step.STUDY), EndHourglass())
    order = []
    for _ in range(4):
        order.append(game.active)
        game = miss_a_turn(game)
    assert order == [B, C, A, B]


@pytest.mark.parametrize(("players", "each", "multis", "size"), [(2, 4, 2, 26), (3, 6, 3, 39), (4, 8, 4, 52)])
def test_r2_the_pool_depends_on_the_players(players, each, multis, size):
    pool = deal(players, Variant.HARD, Random(0)).pool
    assert len(pool) == size
    assert Counter(pool) == {**dict.fromkeys(COLOURS, each), Token.MULTI: multis}


def test_r3_tokens_are_shuffled_and_face_down():
    games = [deal(2, Variant.HARD, Random(seed)) for seed in range(5)]
    assert len({game.pool for game in games}) == 5
    assert set(public_view(games[0]).pool) == {Face.DOWN}


@pytest.mark.parametrize(("variant", "fields"), [(Variant.EASY, 4), (Variant.HARD, 9)])
def test_r4_empty_boards_and_cards_of_the_variant(variant, fields):
    for seat in deal(3, variant, Random(0)).seats:
        assert len(seat.card) == fields
        assert seat.board == (None,) * fields


def test_r5_cards_are_seen_only_during_the_hourglass():
    game = deal(2, Variant.HARD, Random(0))
    assert own_card(game, B) == game.seats[B].card
    assert refusal(game, Flip(game.first, 0)) is Refusal.STILL_STUDYING
    assert own_card(after(game, EndHourglass()), B) is None


def test_r6_h1_both_dice_are_rolled():
    rng = Random(0)
    rolls = {roll(rng) for _ in range(500)}
    assert {each.colour.value for each in rolls} == {"red", "orange", "yellow", "green", "blue", "purple"}
    assert len(rolls) == 6 * 3


def test_r7_the_rolled_colour_or_a_multi_is_taken():
    game = position("r b m", roll="blue grey")
    assert after(game, Flip(A, 1)).hand is Token.BLUE
    assert after(game, Flip(A, 2)).hand is Token.MULTI
    assert refusal(after(game, Flip(A, 1)), Pass(A)) is Refusal.TOKEN_IN_HAND


def test_r7_a_miss_is_shown_then_covered():
    game = after(position("r b m", roll="blue grey"), Flip(A, 0))
    assert (pool_of(game), game.step) == ("R b m", Step.REVEAL)
    assert refusal(game, Flip(A, 1)) is Refusal.REVEALING
    game = after(game, Cover())
    assert (pool_of(game), game.active) == ("r b m", B)


def test_r8_two_tokens_may_be_taken():
    game = after(position("b r m", roll="blue pstro"), Flip(A, 0), Flip(A, 2), Place(A, 0), Place(A, 3))
    assert (pool_of(game), board_of(game, A), game.active) == ("_ r _", "b..m", B)


def test_r9_any_token_is_taken_on_the_multi_face():
    game = after(position("r b", roll="blue multi"), Flip(A, 0), Place(A, 1))
    assert (pool_of(game), board_of(game, A)) == ("_ b", ".r..")


def test_r10_board_takes_any_empty_field_right_or_wrong():
    game = after(position("b r", boards=("r...", "....")), Flip(A, 0))
    assert refusal(game, Place(A, 0)) is Refusal.FIELD_TAKEN
    assert refusal(game, Place(A, 4)) is Refusal.NO_SUCH_PLACE
    assert board_of(after(game, Place(A, 2)), A) == "r.b."


def test_r10_exchange_won_and_lost():
    game = after(position("b r g"), Flip(A, 0), Exchange(A))
    assert refusal(game, Flip(A, 1)) is Refusal.NAME_A_COLOUR
    assert refusal(game, Declare(A, Token.MULTI)) is Refusal.NAME_A_COLOUR
    game = after(game, Declare(A, Token.RED))
    assert refusal(game, Flip(A, 0)) is Refusal.NEEDS_FACE_DOWN
    won = after(game, Flip(A, 1), Place(A, 0))
    assert (pool_of(won), board_of(won, A)) == ("B _ g", "r...")
    lost = after(game, Flip(A, 2), Cover())
    assert (pool_of(lost), board_of(lost, A), lost.active) == ("B r g", "....", B)


def test_r10_only_a_multi_is_kept_and_it_is_placed_at_any_moment():
    assert refusal(after(position("b m"), Flip(A, 0)), Keep(A)) is Refusal.TOKEN_IN_HAND
    game = after(position("b m"), Flip(A, 1), Keep(A))
    assert (pool_of(game), game.seats[A].kept, game.active) == ("b _", 1, B)
    game = after(game, PlaceKept(A, 2))
    assert (board_of(game, A), game.seats[A].kept, game.active) == ("..m.", 0, B)
    assert refusal(game, PlaceKept(A, 0)) is Refusal.NOTHING_TO_PLACE


def test_r11_the_round_is_played_out_after_the_call():
    game = after(position("r b", boards=("roy.", "....")), Flip(A, 1), Place(A, 3))
    assert (game.caller, game.active, game.step) == (A, B, Step.ROLL)
    assert miss_a_turn(game).ending is Ending.CALLED


def test_r12_h10_kept_multis_are_placed_at_the_end():
    game = position("b", boards=("r.y.", "ro..", "roy."), kept=(1, 3), active=C)
    game = after(game, Flip(C, 0), Place(C, 3))
    assert [board_of(game, seat) for seat in (A, B)] == ["rmy.", "romm"]
    assert [(seat.placed_at_end, seat.kept) for seat in game.seats] == [(1, 0), (2, 1), (0, 0)]


def test_r13_a_multi_matches_any_colour_and_kept_ones_do_not_break_ties():
    game = position(boards=("rmbb", "mobb"), cards=("royg", "royg"), kept=(2, 0))
    assert ranking(game) == [(A, 1, 2), (B, 1, 2)]


def test_h2_the_luck_die():
    assert Counter(LUCK_DIE) == {Luck.GREY: 4, Luck.PSTRO: 1, Luck.MULTI: 1}


@pytest.mark.parametrize("variant", Variant)
def test_h3_cards_differ_and_hold_no_colour_three_times(variant):
    for seed in range(400):
        cards = [seat.card for seat in deal(4, variant, Random(seed)).seats]
        assert len(set(cards)) == 4
        assert all(max(Counter(card).values()) <= 2 and Token.MULTI not in card for card in cards)


def test_h4_nothing_happens_in_a_turn_before_the_roll():
    game = miss_a_turn(position())
    assert refusal(game, Flip(B, 0)) is Refusal.NOT_NOW
    assert after(game, Roll(dice("red multi"))).step is Step.PICK


def test_h5_an_exchanged_token_stays_up_until_picked_and_a_taken_one_leaves_a_gap():
    game = after(position("r b g"), Flip(A, 1), Exchange(A), Declare(A, Token.RED), Flip(A, 2), Cover())
    game = miss_a_turn(game)
    assert pool_of(game) == "r B g"
    game = after(game, Roll(dice("blue grey")), Flip(A, 1), Place(A, 0), Roll(dice("blue grey")))
    assert pool_of(game) == "r _ g"
    assert refusal(game, Flip(B, 1)) is Refusal.SLOT_EMPTY


def test_h6_two_different_tokens_and_the_second_is_optional():
    game = after(position("b r", roll="blue pstro"), Flip(A, 0))
    assert refusal(game, Flip(A, 0)) is Refusal.ALREADY_PICKED
    assert after(game, Pass(A)).hand is Token.BLUE


def test_h6_picks_then_misses_then_matches():
    game = after(position("b r", roll="blue pstro"), Flip(A, 0))
    assert refusal(game, Place(A, 0)) is Refusal.NOT_NOW
    game = after(game, Flip(A, 1))
    assert (pool_of(game), game.step) == ("B R", Step.REVEAL)
    game = after(game, Cover())
    assert (pool_of(game), game.hand) == ("B r", Token.BLUE)


def test_h6_a_match_may_be_left_and_a_waiting_one_is_no_target():
    game = after(position("b m r", roll="blue pstro"), Flip(A, 0), Flip(A, 1))
    left = after(game, Pass(A))
    assert (pool_of(left), left.hand) == ("b M r", Token.MULTI)
    game = after(game, Exchange(A), Declare(A, Token.RED))
    assert refusal(game, Flip(A, 1)) is Refusal.NEEDS_FACE_DOWN
    assert after(game, Flip(A, 2), Place(A, 0)).hand is Token.MULTI


def test_h7_a_token_taken_on_the_multi_face_is_shown_to_all():
    game = after(position("r g", roll="blue multi"), Flip(A, 1))
    assert public_view(game).pool == (Face.DOWN, Token.GREEN)


def test_h8_with_nothing_face_down_an_exchange_is_only_the_putting_back():
    game = after(position("b R _"), Flip(A, 0), Exchange(A))
    assert (pool_of(game), game.active) == ("B R _", B)


def test_h8_a_token_in_hand_returns_if_a_kept_multi_takes_the_last_field():
    game = after(position("b r", boards=("roy.", "...."), kept=(1,)), Flip(A, 0), PlaceKept(A, 3))
    assert (pool_of(game), game.active) == ("B r", B)


def test_h9_a_multi_out_of_turn_calls_and_a_full_board_gets_no_turn():
    game = after(position(boards=("....", "roy.", "...."), kept=(0, 1)), PlaceKept(B, 3))
    assert (game.caller, game.active) == (B, A)
    assert miss_a_turn(game).active == C


def test_h11_level_players_share_the_place():
    game = position(boards=("rom.", "r...", "mo.g"))
    assert ranking(game) == [(A, 1, 3), (C, 1, 3), (B, 3, 1)]
    assert not tie_break_decided(standings(game))


def test_h12_ten_rounds_without_a_token_placed_end_the_game():
    game = after(position("r b"), Flip(A, 1), Place(A, 0))
    game = miss_a_turn(game)
    for _ in range(10 * 2 - 1):
        game = miss_a_turn(game)
    assert game.ending is None
    assert miss_a_turn(game).ending is Ending.STALLED


def test_h13_a_timeout_returns_the_token_in_hand_or_keeps_a_multi():
    game = position("b m r")
    assert pool_of(after(game, Flip(A, 0), TimeOut())) == "B m r"
    kept = after(game, Flip(A, 1), TimeOut())
    assert (pool_of(kept), kept.seats[A].kept, kept.active) == ("b _ r", 1, B)
    won = after(game, Flip(A, 0), Exchange(A), Declare(A, Token.RED), Flip(A, 1), TimeOut())
    assert (pool_of(won), won.seats[A].kept) == ("B M r", 0)


def test_h13_under_the_first_rulings_two_lost_turns_in_a_row_count_as_leaving():
    def round_in_which_a(game, times_out):
        game = after(game, Roll(dice("red grey")), TimeOut()) if times_out else miss_a_turn(game)
        return miss_a_turn(miss_a_turn(game))

    game = position(boards=THREE, step=Step.ROLL)
    for times_out in (True, False, True):
        game = round_in_which_a(game, times_out)
    assert not game.seats[A].left
    assert round_in_which_a(game, True).seats[A].left


def test_h13_a_leaver_is_skipped_and_ranks_last():
    game = after(position("r _ _", boards=("....", "ro..", "....")), Leave(B))
    assert refusal(game, Flip(B, 0)) is Refusal.HAS_LEFT
    game = miss_a_turn(game)
    assert (game.active, pool_of(game)) == (C, "r _ _")
    game = after(game, Leave(C))
    assert game.ending is Ending.LAST_PLAYER
    assert ranking(game) == [(A, 1, 0), (B, 2, 2), (C, 2, 0)]


def test_h13_a_miss_stays_up_when_its_player_leaves():
    game = after(position("r b", roll="blue pstro", boards=THREE), Flip(A, 0), Flip(A, 1), Leave(A))
    assert pool_of(game) == "R B"
    game = after(game, Cover())
    assert (pool_of(game), game.active) == ("r B", B)


def test_case_1_picking_a_face_up_miss_covers_it():
    game = after(position("Y b", roll="blue grey"), Flip(A, 0), Cover())
    assert (pool_of(game), game.active) == ("y b", B)


def test_case_2_h7_a_multi_won_by_exchange_must_be_placed():
    game = after(position("b m r"), Flip(A, 0), Exchange(A), Declare(A, Token.RED), Flip(A, 1))
    assert {refusal(game, move) for move in (Keep(A), Exchange(A), Pass(A))} == {Refusal.TOKEN_IN_HAND}
    game = after(game, Place(A, 0))
    assert (pool_of(game), board_of(game, A)) == ("B _ r", "m...")


def test_case_3_h8_two_matches_and_one_empty_field():
    game = position("b b r", roll="blue pstro", boards=("roy.", "...."))
    game = after(game, Flip(A, 0), Flip(A, 1), Place(A, 3))
    assert (pool_of(game), game.caller, game.active) == ("_ B r", A, B)


def test_case_4_only_later_seats_play_on():
    boards = ("....", "roy.", "roy.")
    game = after(position("r b", boards=boards, active=B), Flip(B, 1), Place(B, 3))
    assert game.active == C
    assert miss_a_turn(game).step is Step.OVER
    assert after(position("r b", boards=boards, active=C), Flip(C, 1), Place(C, 3)).step is Step.OVER


def test_case_5_the_caller_need_not_win():
    game = position(boards=("roy gbp ggg", "roy gbp r.."), caller=A)
    assert ranking(game) == [(B, 1, 7), (A, 2, 6)]


def test_case_6_fewer_multis_break_a_tie():
    game = position(boards=("mmy gbp ro.", "moy gbp ro."))
    assert ranking(game) == [(B, 1, 8), (A, 2, 8)]
    assert tie_break_decided(standings(game))


def time_out(game):
    return after(game, Roll(dice("red grey")), TimeOut())


def test_h13_after_two_lost_turns_a_player_is_away_and_their_turns_pass_until_they_are_back():
    game = position(step=Step.ROLL, boards=("ro..", "r..."), rulings=2)
    game = time_out(miss_a_turn(time_out(game)))
    assert (game.seats[A].away, game.seats[A].left) == (True, False)
    assert miss_a_turn(game).active == B
    assert miss_a_turn(after(game, ComeBack(A))).active == A
    assert refusal(game, ComeBack(B)) is Refusal.NOT_NOW
    assert ranking(after(game, CutShort())) == [(A, 1, 2), (B, 2, 1)]


def test_h13_with_everyone_away_the_turn_goes_to_whoever_comes_back():
    game = position(step=Step.ROLL, rulings=2)
    for _ in range(4):
        game = time_out(game)
    assert [after(game, ComeBack(seat)).active for seat in (A, B)] == [A, B]


def test_h14_a_helped_player_keeps_the_card_in_view_and_has_a_multi_from_outside_the_pool():
    dealt = deal(2, Variant.EASY, Random(0))
    game = after(give_help(dealt, [B]), EndHourglass())
    assert (own_card(game, A), own_card(game, B)) == (None, game.seats[B].card)
    assert ([seat.kept for seat in game.seats], game.faces) == ([0, 1], dealt.faces)
