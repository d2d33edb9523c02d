"""What sets each kind of game apart on screen. `screens_of` has one entry for each kind."""

from dataclasses import dataclass

from bot.game.pieces import Card
from bot.game.state import Game
from bot.game.view import View
from bot.locales import N_, Voice
from bot.night.state import NightState
from bot.screens import daily, lesson, lobby, news, night_ranking, night_table, result, words
from bot.screens.parts import Part, Screen, link, row, stacked, text
from bot.table.kinds import DailyDeal, GameKind, Lesson, NightGame, PrivateGame, ServerGame
from bot.table.lesson import CARD
from bot.table.phases import Closing
from bot.table.view import TableView

_CLOSINGS_IN_A_DM = {
    Closing.DESERTED: N_("You have left this game."),
    Closing.TOO_FEW: N_("You have left this game."),
    Closing.ABANDONED: N_("This game waited a day for you, and is now closed."),
}


class KindScreens:
    """The screens of an ordinary game on a server. Other kinds override what differs."""

    known_card: Card | None = None  # a card that is no secret, by which the panel advises
    leave_question: str | None = None  # replaces the usual question on leaving
    stop_question = N_("Stop this game? There will be no result.")
    busy = N_("We already have a game in our DM. Finish it, or end it there with `/pstro stop`.")

    @property
    def awaits_news(self) -> bool:
        """Whether its messages may change after its end."""
        return False

    def welcome(self, t: Voice) -> str:
        """Give the answer to someone who asks for a game in their DM."""
        return t("🌈 A private game, with no turn timer. It waits a day for you.")

    def asked_again(self, t: Voice) -> str:
        """Give the answer to someone who asks for this kind while they are playing it."""
        return t(self.busy)

    def above_card(self, t: Voice) -> str:
        return ""

    def clock(self, view: TableView, t: Voice) -> str:
        """Say on the card how long it stays."""
        return lobby.clock(view, t)

    def above_pool(self, view: TableView, game: View, t: Voice) -> str:
        """Give the text over the pool, the one place where text can grow without moving the pool."""
        return news.request(view, t)

    def ending(self, view: TableView, game: Game, t: Voice) -> Screen:
        return result.result(view, game, t)

    def closed(self, view: TableView, t: Voice) -> Screen:
        """Say why the game ended with no result, and what to do next."""
        return stacked(text(self._why_closed(view, t), f"-# {self._after_closing(t)}"))

    def farewell(self, view: TableView, seat: int, t: Voice) -> str:
        """Tell one player that they have left the game, or that it is over."""
        assert view.game
        if view.game.seats[seat].left:
            return t("You have left this game.")
        return self._why_closed(view, t) if view.closing else t("This game is over.")

    def way_on(self, t: Voice) -> list[Part]:
        """Give the links that go with the farewell."""
        return []

    def _why_closed(self, view: TableView, t: Voice) -> str:
        return lobby.why_closed(view, t)

    def _after_closing(self, t: Voice) -> str:
        return t("`/pstro start` opens a new one.")


@dataclass
class NightGameScreens(KindScreens):
    kind: NightGame
    night: NightState | None  # None if it could not be read

    @property
    def awaits_news(self) -> bool:
        return self.night is not None and not self.night.over and self.night.round == self.kind.round

    def above_pool(self, view: TableView, game: View, t: Voice) -> str:
        why = night_ranking.why_it_ended(self.night, t) if self.night else ""
        stopped = why and f"{why} " + t("This game goes on.")
        return "\n".join(filter(None, (stopped, super().above_pool(view, game, t))))

    def ending(self, view: TableView, game: Game, t: Voice) -> Screen:
        what_next = night_table.for_everyone(view, self.kind, self.night, t)
        return result.result(view, game, t, what_next, *self.way_on(t))

    def closed(self, view: TableView, t: Voice) -> Screen:
        what_next = night_table.for_everyone(view, self.kind, self.night, t)
        return stacked(text(self._why_closed(view, t)), what_next, row(*self.way_on(t)))

    def farewell(self, view: TableView, seat: int, t: Voice) -> str:
        what_next = night_table.for_one(view, seat, self.kind, self.night, t)
        return f"{super().farewell(view, seat, t)}\n{what_next}".rstrip()

    def way_on(self, t: Voice) -> list[Part]:
        return [link(self.kind.night_url, t("Standings"))]

    def _why_closed(self, view: TableView, t: Voice) -> str:
        if view.closing is Closing.TOO_FEW and view.host_seat is not None:
            winner = words.name(view, view.host_seat, t)
            return t("Everyone else left, so {player} gets a win's points. No rating changes.", player=winner)
        return super()._why_closed(view, t)


class DmScreens(KindScreens):
    def _why_closed(self, view: TableView, t: Voice) -> str:
        if view.closing in _CLOSINGS_IN_A_DM:
            return t(_CLOSINGS_IN_A_DM[view.closing])
        return super()._why_closed(view, t)


@dataclass
class DailyDealScreens(DmScreens):
    kind: DailyDeal

    leave_question = N_("Leave the daily deal? That uses up your try.")
    stop_question = N_("Stop the daily deal? If you have seen your card, that uses up your try.")

    def welcome(self, t: Voice) -> str:
        return daily.welcome(self.kind.origin, t)

    def asked_again(self, t: Voice) -> str:
        return t("Your try at the deal of {day} goes on.", day=self.kind.day)

    def above_card(self, t: Voice) -> str:
        return f"### {daily.title(self.kind.day, t)}\n-# {t(daily.WHAT_COUNTS)}"

    def above_pool(self, view: TableView, game: View, t: Voice) -> str:
        return f"-# {daily.title(self.kind.day, t)} · " + t("turn {number}", number=game.turn)

    def ending(self, view: TableView, game: Game, t: Voice) -> Screen:
        return daily.ending(view, self.kind, game, t)

    def _after_closing(self, t: Voice) -> str:
        return t("That was your try at the deal of {day}.", day=self.kind.day)


@dataclass
class LessonScreens(DmScreens):
    kind: Lesson

    known_card = CARD
    stop_question = N_("Stop the lesson?")

    def welcome(self, t: Voice) -> str:
        return t("🎓 A short game with hints. It counts for nothing, so tap away.")

    def asked_again(self, t: Voice) -> str:
        return t("Your lesson is waiting for you.")

    def above_card(self, t: Voice) -> str:
        return "🎓 " + t("This card will vanish, and you will rebuild it.")

    def clock(self, view: TableView, t: Voice) -> str:
        return t("Take your time: it waits for you.")

    def above_pool(self, view: TableView, game: View, t: Voice) -> str:
        return lesson.hint(view, game, next(iter(self.kind.shown), None), t)

    def ending(self, view: TableView, game: Game, t: Voice) -> Screen:
        return lesson.ending(view, game, t)

    def _after_closing(self, t: Voice) -> str:
        return t("`/pstro learn` starts the lesson again.")


def screens_of(kind: GameKind, night: NightState | None = None) -> KindScreens:
    """Give a kind's screens. Those of a night's game also tell of its `night`."""
    match kind:
        case ServerGame():
            return KindScreens()
        case NightGame():
            return NightGameScreens(kind, night)
        case PrivateGame():
            return DmScreens()
        case DailyDeal():
            return DailyDealScreens(kind)
        case Lesson():
            return LessonScreens(kind)
