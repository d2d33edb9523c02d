"""Every line and row of buttons that must not wrap on a phone, in any language.

Games are played once, and only the positions that show something new in English are kept.
"""

import re
from dataclasses import replace
from datetime import date
from functools import cache
from itertools import combinations_with_replacement, product
from random import Random

from bot.computer.memory import Level
from bot.daily.ranking import DayRank
from bot.engine.venue import Dm
from bot.game import moves
from bot.game.pieces import COLOURS, Token, Variant, empty_fields
from bot.game.state import Face, Step
from bot.locales import voice
from bot.locales.languages import ENGLISH
from bot.rehearsal.samples import make_samples
from bot.screens import answers, daily, leaderboards, lesson, lobby, private, replay, result, rulebook
from bot.screens.cue import Cue, Task
from bot.screens.panel import panel
from bot.screens.parts import Screen, link, row
from bot.screens.prompt import mover_line
from bot.table import play
from bot.table.draft import TableDraft
from bot.table.events import Event, Happening
from bot.table.kinds import Lesson
from bot.table.lobby import new_game
from bot.table.moments import moments_of
from bot.table.players import Computer, Person
from bot.table.solo_score import SoloScore
from bot.table.visibility import table_view
from bot.tallies import Leaderboard
from harness.playthrough import ON_A_SERVER, daily_deal, seeded_game, steps_of

PEOPLE, BOT = (1, 2), 9  # the ids in the lines
_PLAYERS = (*map(Person, PEOPLE), Computer(Level.EASY), Computer(Level.EASY))
_NEWS = [what for what in Happening if what is not Happening.WANTS_TO_STOP]  # no view holds that one
_ALONE_IN_A_ROW = (
    *("Forget me", "Leave the game", "Score the game", "Stop the game", "End the round", "Stop the night"),
    *("Show my card", "Turn off the morning post"),
)
_URL = "https://discord.com/channels/1/2"


def panel_lines(t):
    """Give the panel's lines, with each piece of news in each kind of turn. Every slot is named H4."""
    lines = {line for view in _views_for_lines() for line in _lines_of(view, t)}
    return lines | {line for view in _openings()[:: len(_openings()) // 2] for line in _every_order(view, t)}


def lesson_lines(t):
    return {line for each in _lesson_positions() for line in _hint(each, t)}


def button_rows(t):
    """Give each row of buttons that has a word on it."""
    screens = [*(panel(view, BOT, t) for view in _views_for_rows()), *_other_screens(t)]
    return [*{_look(each): each for screen in screens for each in _worded_rows(screen)}.values()]


def _showing_something_new(cases, shown):
    seen, kept = set(), []
    for case in cases:
        if new := set(shown(case, voice(ENGLISH))) - seen:
            seen |= new
            kept.append(case)
    return kept


def _played_at_random(kind, players, seed):
    """Play at random, exchanges included, and yield the view at each step from the first turn."""
    rng = Random(seed)
    draft = TableDraft(new_game(kind, players, 0, rng), 0, rng)
    while not draft.state.over:
        if draft.game.turn:
            yield table_view(draft.state)
        play.make_move(draft, rng.choice(_some_moves(draft.game, rng)))


def _some_moves(game, rng):
    seat, hidden = game.active, [slot for slot, face in enumerate(game.faces) if face is Face.DOWN]
    places = [moves.Place(seat, field) for field in empty_fields(game.seats[seat].board)]
    if game.step is Step.DECIDE:
        return [*places, moves.Exchange(seat), *[moves.Keep(seat)] * 4 * (game.hand is Token.MULTI)]
    return {
        Step.STUDY: [moves.EndHourglass()],
        Step.REVEAL: [moves.Cover()],
        Step.DECLARE: [moves.Declare(seat, colour) for colour in COLOURS],
        Step.PLACE: places,
    }.get(game.step, [moves.Flip(seat, rng.choice(hidden))])


@cache
def _games():
    kinds = (seeded_game(str(seed), coordinates=each) for seed, each in product(range(8), (False, True)))
    return [[*_played_at_random(kind, _PLAYERS, seed)] for seed, kind in enumerate(kinds)]


def _openings():
    return [view for game in _games()[:2] for view in game[:5]]


def _with_help(game):
    people = (replace(seat, card=(Token.RED,) * len(seat.board)) for seat in game.seats[: len(PEOPLE)])
    return replace(game, seats=(*people, *game.seats[len(PEOPLE) :]))


def _lines_of(view, t):
    parts = panel(view, BOT, t).parts
    lines = (*parts[0]["content"].splitlines(), parts[-1]["content"].splitlines()[-1])
    return [re.sub(r"\b[A-K][1-5]\b", "H4", re.sub(r"<t:\d+:R>", "<t:0:R>", line)) for line in lines]


@cache
def _views_for_lines():
    def cases():
        for view in (view for game in _games() for view in game):
            yield from (view, replace(view, game=_with_help(view.game)), replace(view, voters=(0,)))
        told = [(Event(what, seat, Token.ORANGE),) for what in _NEWS for seat in (0, 3)]
        told += [(Event(Happening.PLACED, 0, token),) for token in Token]
        told.append((Event(Happening.LEFT, 0), Event(Happening.NEW_HOST, 1)))
        exchanges = [view for game in _games() for view in game if view.game.named]
        for view in {(v.options, v.game.step, v.game.active): v for v in exchanges}.values():
            yield from (replace(view, game=replace(view.game, named=colour)) for colour in COLOURS)
        yield from _every_token_showing()
        for view in _openings():
            for events, caller, waiting in product(told, (None, 0), (False, True)):
                yield replace(view, events=events, waiting=waiting, game=replace(view.game, caller=caller))
            yield from (replace(view, quiet_rounds_left=left) for left in (1, 2, 3))

    return _showing_something_new(cases(), _lines_of)


def _every_token_showing():
    """Yield views with each token and each pair face up, since a colour's name can be long."""
    views = [view for game in _games() for view in game if view.game.step is Step.REVEAL]
    for count in (1, 2):
        view = next(each for each in views if len(each.game.misses) == count)
        for tokens, caller, voters in product(
            combinations_with_replacement(Token, count), (None, 0), ((), (0,))
        ):
            shown = dict(zip(view.game.misses, tokens, strict=True))
            pool = tuple(shown.get(slot, each) for slot, each in enumerate(view.game.pool))
            yield replace(view, game=replace(view.game, pool=pool, caller=caller), voters=voters)


def _every_order(view, t):
    """Give the mover's line for every task and person, since a few games do not bring up every one."""
    cases = product((view.game, _with_help(view.game)), (0, 1), (None, 0), Token, Task)
    return {
        mover_line(view, replace(game, active=seat, caller=caller, named=token), Cue(task), t)
        for game, seat, caller, token, task in cases
        if not (game.seats[seat].card and task is Task.PLACE_OR_EXCHANGE)  # the helped are told which
    }


def _hint(position, t):
    view, first_shown = position
    return lesson.hint(view, view.game, first_shown, t).splitlines()


@cache
def _lesson_positions():
    def cases():
        for seed in range(40):
            for view in _played_at_random(Lesson(Dm(1), ENGLISH, False), [Person(1)], seed):
                yield from ((view, slot) for slot in (None, *view.game.matches))
                yield replace(view, players=(Person(1, aiming_multi=True),)), None

    # Every token is as wide as any other.
    return _showing_something_new(cases(), lambda *given: map(_letters, _hint(*given)))


def _letters(line):
    return re.sub(r"\W", "", line)


def _worded_rows(screen):
    rows = (part for part in screen.parts if part["type"] == 1)
    return [each for each in rows if any(re.match(r"[^\W\d]{2}", label) for label, _ in _look(each))]


def _look(buttons):
    """What decides a row's width: its labels, and which buttons have an emoji."""
    return tuple((re.sub(r"\ue000\w*", "", b.get("label", "")), "emoji" in b) for b in buttons["components"])


@cache
def _views_for_rows():
    """Give views of each step of a turn, with every button. Their boards are empty, which is widest."""

    def cases():
        turns = {
            (
                view.options.coordinates,
                view.game.step,
                view.game.hand is Token.MULTI,
                view.game.dice.luck,
            ): view
            for game in _games()
            for view in game
        }
        just_left = (Event(Happening.DECLINED, 0),)
        for view, variant, kept, aiming, events in product(
            turns.values(), Variant, (0, 2), (False, True), ((), just_left)
        ):
            seat = replace(view.game.seats[0], board=(None,) * variant.fields, kept=kept)
            game = replace(view.game, active=0, seats=(seat, replace(seat, away=True)))
            players = (Person(1, aiming_multi=aiming and kept > 0), Person(2))
            for each in (game, _with_help(game)):
                yield replace(view, game=each, players=players, events=events)

    return _showing_something_new(cases(), lambda view, t: map(_look, _worded_rows(panel(view, BOT, t))))


@cache
def _finished(kind, players):
    *_, draft = steps_of(kind, players=players)
    return table_view(draft.state), draft.game, moments_of(draft.game, draft.moves)


def _other_screens(t):
    view, game, moments = _finished(seeded_game("0"), _PLAYERS)
    standings = link(_URL, t("Standings"))
    yield from (result.result(view, game, t, None, each) for each in (None, standings))
    yield from (lobby.lobby(view, t), lobby.more_choices(replace(view, host_seat=0), PEOPLE[0], t))
    yield from (lobby.whom_to_remove(0, [1, 2, 3], t), replay.step(view, moments, 1, 0, t))
    yield from (rulebook.page(1, t), rulebook.privacy(_URL, t))
    yield from (answers.confirmation("", t(label), "", t) for label in _ALONE_IN_A_ROW)
    yield Screen([row(link(_URL, t("Go to the game")))])
    for variant, coordinates in product(Variant, (False, True)):
        frame, board = private.Frame(0, coordinates, _URL, 0), (None,) * variant.fields
        card = (Token.RED,) * variant.fields
        yield from (private.board(frame, board, 1, True, True, each, t) for each in (None, card))
        yield from (
            private.card(frame, card, "", False, False, t),
            private.last_board(frame, board, "", [standings], t),
        )
    deal = daily_deal("0")
    view, game, _ = _finished(deal, _PLAYERS[:1])
    yield from (
        daily.ending(view, deal, game, t),
        daily.shared(view, deal, game, t),
        lesson.ending(view, game, t),
    )
    ranks = [DayRank(place, place, SoloScore(9, 0, 20)) for place in range(1, 30)]
    yield leaderboards.today(date.min, ranks, 0, 1, False, t)
    yield leaderboards.month(date.min, [], "", 0, 0, False, t)
    yield leaderboards.rating(Leaderboard(0, 1, [], None), t)
    yield from make_samples(ON_A_SERVER.venue, BOT, t.language, 0).standings
