"""A computer's choice of move, made from the public view and its memory."""

from collections.abc import Callable
from random import Random

from bot.computer.memory import Level, Memory, recall
from bot.game import moves
from bot.game.moves import Move
from bot.game.pieces import COLOURS, Luck, Token, empty_fields
from bot.game.state import Face, Step
from bot.game.view import PublicSeat, View

GUESS_WORTH = 1 / len(COLOURS)  # points expected of a token on a forgotten field
RIVAL_ACCURACY = 0.9  # rivals' cards are secret, so their boards are taken to be this good


def choose(view: View, memory: Memory, level: Level, rng: Random) -> Move:
    """Choose a move for the computer whose turn it is."""
    return _Turn(view, memory, level, rng).move()


class _Turn:
    """What the computer knows at one moment of its turn, and the move that follows from it."""

    def __init__(self, view: View, memory: Memory, level: Level, rng: Random) -> None:
        self.view, self.rng, self.seat = view, rng, view.active
        self.weighs_ending = level is Level.HARD
        self.mine = view.seats[self.seat]
        self.card = recall(memory.card, view.turn)
        self.empty = empty_fields(self.mine.board)
        self.forgotten = [field for field in self.empty if field not in self.card]
        self.wanted = [self.card[field] for field in self.empty if field in self.card]
        remembered = recall(memory.pool, view.turn)
        self.covered = {s: token for s, token in remembered.items() if view.pool[s] is Face.DOWN}
        self.unknown = [s for s, lying in enumerate(view.pool) if lying is Face.DOWN and s not in remembered]
        picked = view.misses + view.matches
        self.face_up = {s: t for s, t in enumerate(view.pool) if isinstance(t, Token) and s not in picked}

    def move(self) -> Move:
        match self.view.step:
            case Step.PICK if self._wants_to_place_kept():
                return moves.PlaceKept(self.seat, self._field_for(Token.MULTI))
            case Step.PICK | Step.SECOND_PICK:
                return self._pick()
            case Step.DECLARE:
                return moves.Declare(self.seat, self._colour_to_name())
            case Step.GUESS:
                return self._flip(self.covered, lambda token: token.matches(self.view.named))
        assert self.view.hand is not None
        if self.view.step is Step.PLACE:
            return moves.Place(self.seat, self._field_for(self.view.hand))
        return self._decide(self.view.hand)

    def _wants_to_place_kept(self) -> bool:
        """Place kept Multis only once they can fill the board: only then is it clear where they belong."""
        if self.mine.kept < len(self.empty):
            return False
        return not self.weighs_ending or self._ending_wins(len(self.empty), multis=len(self.empty))

    def _pick(self) -> Move:
        assert self.view.dice is not None
        in_hand = [self.view.pool[slot] for slot in self.view.matches]
        needs_one_more = len(self.empty) - self.mine.kept <= 1
        if needs_one_more and any(token is Token.MULTI or token in self.wanted for token in in_hand):
            return moves.Pass(self.seat)  # a second flip would only show the others a token
        known = self.covered | self.face_up
        if self.view.dice.luck is Luck.MULTI:
            return self._flip(known, lambda token: token is Token.MULTI or token in self.wanted)
        return self._flip(known, self.view.dice.allow)

    def _flip(self, known: dict[int, Token], fits: Callable[[Token], bool]) -> Move:
        fitting = [slot for slot, token in known.items() if fits(token)]
        best = max((self._worth(known[slot]) for slot in fitting), default=0)
        slots = [slot for slot in fitting if self._worth(known[slot]) == best]
        return moves.Flip(self.seat, self.rng.choice(slots or self.unknown or list(known)))

    def _worth(self, token: Token) -> int:
        if token is Token.MULTI:
            return 3 if self.forgotten else 1  # otherwise a colour is better: Multis lose ties
        return 2 if token in self.wanted else 0

    def _decide(self, hand: Token) -> Move:
        place = moves.Place(self.seat, self._field_for(hand))
        if hand is Token.MULTI:
            if self.weighs_ending and len(self.empty) == 1 and self._ending_wins(1, multis=1):
                return place
            return moves.Keep(self.seat)
        if hand in self.wanted:
            return place
        knows_better = any(self._worth(token) for token in self.covered.values())
        if knows_better:
            return moves.Exchange(self.seat)
        if self.weighs_ending and len(self.empty) == 1:
            wins = self._ending_wins(GUESS_WORTH if self.forgotten else 0, multis=0)
            return place if wins else moves.Exchange(self.seat)
        if not self.wanted and len(self.forgotten) > self.mine.kept:
            return place  # only a guess is left
        if not self.wanted and self.view.dice and self.view.dice.luck is Luck.PSTRO:
            return moves.Pass(self.seat)  # with no colour to ask for, an exchange only helps the others
        return moves.Exchange(self.seat)

    def _colour_to_name(self) -> Token:
        located = [colour for colour in self.wanted if colour in self.covered.values()]
        return self.rng.choice(located or self.wanted or COLOURS)

    def _field_for(self, token: Token) -> int:
        exact = [field for field in self.empty if self.card.get(field) is token]
        return self.rng.choice(exact or self.forgotten or self.empty)

    def _ending_wins(self, points: float, multis: int) -> bool:
        """Tell whether to fill the board now, with tokens worth `points`, of which `multis` are Multis."""
        if self.view.caller is not None:
            return True  # the game ends anyway, and an empty field scores nothing
        if len(self.view.seats) == 1:
            return points >= len(self.empty)  # H16: with nobody to beat, every field should be right
        for field, token in enumerate(self.mine.board):
            if token is Token.MULTI or (token and field in self.card):
                points += token.matches(self.card.get(field))
            elif token:
                points += RIVAL_ACCURACY  # it was most likely placed before the field was forgotten
        mine = (round(points), -self.mine.board.count(Token.MULTI) - multis)
        rivals = [(seat, rival) for seat, rival in enumerate(self.view.seats) if seat != self.seat]
        return all(mine >= self._outlook(seat, rival) for seat, rival in rivals if not rival.left)

    def _outlook(self, seat: int, rival: PublicSeat) -> tuple[int, int]:
        """Estimate a rival's score and tie-break if the game ends with this round."""
        empty = len(empty_fields(rival.board))
        multis = rival.board.count(Token.MULTI) + min(rival.kept, empty)
        colours = len(rival.board) - empty - rival.board.count(Token.MULTI)
        first, seats = self.view.first, len(self.view.seats)
        still_to_play = (seat - first) % seats > (self.seat - first) % seats and empty > rival.kept
        return round(multis + RIVAL_ACCURACY * (colours + still_to_play)), -multis
