from bot.game.chance import lay_out
from bot.game.moves import Cover, Declare, EndHourglass, Exchange, Flip, Leave, Place, Roll
from bot.game.pieces import Token
from bot.game.review import Mistake, review_game
from harness.position import A, B, after, dice, tokens


def test_a_review_is_worked_out_from_the_log():
    log = [
        EndHourglass(),
        *(Roll(dice("green grey")), Flip(A, 0), Cover()),  # shows a red
        *(Roll(dice("red grey")), Flip(B, 1), Cover()),  # walks past it, and shows a blue
        *(Roll(dice("red grey")), Flip(A, 0), Exchange(A), Declare(A, Token.BLUE), Flip(A, 1), Place(A, 0)),
        *(Roll(dice("blue multi")), Flip(B, 2), Exchange(B), Declare(B, Token.PURPLE), Flip(B, 3), Cover()),
        *(Roll(dice("yellow grey")), Flip(A, 2), Place(A, 2)),  # it lay face up: no feat of memory
        Leave(B),
    ]
    finished = after(lay_out(tokens("r b y g p"), [tokens("royg"), tokens("goyr")], A), *log)

    a, b = review_game(finished, log)

    assert (a.right, a.placed, a.mistakes) == (1, 2, [Mistake(0, Token.RED)])
    assert (a.recalled, a.chances, a.walked_past, a.exchanges_won, a.exchanges_lost) == (2, 2, [], 1, 0)
    assert (b.recalled, b.chances, b.walked_past, b.exchanges_won, b.exchanges_lost) == (0, 1, [0], 0, 1)
