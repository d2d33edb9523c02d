"""The screens that a rehearsal posts: the largest of each kind, from a game and a night that are made up."""

from dataclasses import dataclass, replace
from random import Random

from bot.computer.memory import Level
from bot.engine.venue import ServerChannel
from bot.game import moves
from bot.game.pieces import MAX_PLAYERS
from bot.locales import voice
from bot.locales.languages import Language
from bot.night import announcing, people, rounds
from bot.night.state import MOST_PEOPLE, USUAL_ROUNDS, Member, NightDraft, NightScore, Stage
from bot.screens import buttons, signs
from bot.screens.layout import table_layout
from bot.screens.messages import INVITATION, LOBBY, PANEL, RESULT, MessageKey, MessageKind, PrivateDelivery
from bot.screens.night import night_layout
from bot.screens.parts import Part, Screen, button, in_rows, row
from bot.screens.private import envelope
from bot.table import lobby, play
from bot.table.draft import TableDraft
from bot.table.kinds import ServerGame
from bot.table.options import Options
from bot.table.players import Computer, Person, Player
from bot.table.visibility import own_cards, table_view

Versions = list[Screen]  # of one message: it is posted as the first, and edited into each of the others

_POOL_TOP, _POOL_BOTTOM = (MessageKey(MessageKind.POOL, part) for part in range(2))
_CARD = MessageKey(MessageKind.DM)


@dataclass(frozen=True)
class Samples:
    pool: list[Versions]
    panel: Versions
    card: Versions
    result: Versions
    standings: Versions
    signs: Versions  # all but the backs, which are in the pool


def make_samples(venue: ServerChannel, bot_id: int, language: Language, now: float) -> Samples:
    """Draw the samples. They name nobody but the bot, ring for nobody, and their buttons are disabled."""
    rng, person, options = Random(0), Person(bot_id, language), Options(language=language)
    players: list[Player] = [person, *[Computer(Level.NORMAL)] * (MAX_PLAYERS - 1)]
    draft = TableDraft(lobby.new_game(ServerGame(venue, options), players, now, rng), now, rng)

    def draw() -> dict[MessageKey, Screen]:
        view, cards = table_view(draft.state), own_cards(draft.state, now)
        screens = table_layout(view, cards, bot_id, PrivateDelivery()).screens
        return {key: _inert(render()) for key, render in screens.items()}

    dealt = draw()
    play.make_move(draft, moves.EndHourglass())
    begun = draw()
    play.make_move(draft, moves.Flip(draft.game.active, len(draft.game.pool) - 1))
    flipped = draw()
    play.make_move(draft, moves.CutShort())
    return Samples(
        pool=[[begun[_POOL_TOP]], [begun[_POOL_BOTTOM], flipped[_POOL_BOTTOM]]],
        panel=[begun[PANEL], flipped[PANEL]],
        card=[_inert(envelope(voice(language))), dealt[_CARD], begun[_CARD]],
        result=[draw()[RESULT]],
        standings=_standings(venue, options, person, now),
        signs=[_other_signs()],
    )


def _other_signs() -> Screen:
    names = [name for name in signs.DRAWINGS if name not in signs.BACKS]
    shown = [button(buttons.LOOK(0, number), signs.sign(name, name)) for number, name in enumerate(names)]
    return _inert(Screen([row(*each) for each in in_rows(shown, 5)]))


def _standings(venue: ServerChannel, options: Options, person: Person, now: float) -> Versions:
    """Draw a full night's invitation, its last message, and its standings in a break and in a round."""
    members = tuple(Member(number, person) for number in range(MOST_PEOPLE))
    state = replace(people.new_night(venue, options, USUAL_ROUNDS, person, now), members=members)
    draft = NightDraft(state, now, Random(0))
    rounds.begin_round(draft, lambda _: True)
    scores = tuple(NightScore(2 * place, place) for place in range(MAX_PLAYERS))
    played = tuple(replace(table, done=True, scores=scores) for table in draft.state.tables)
    draft.state = in_break = replace(draft.state, stage=Stage.BREAK, rounds=(played,))
    rounds.begin_round(draft, lambda _: True)
    invitation = night_layout(announcing.announce(state, round(now)), 0).screens[INVITATION]()
    later = (replace(in_break, stage=Stage.OVER, rounds=(played,) * USUAL_ROUNDS), in_break, draft.state)
    return [_inert(invitation), *(_inert(night_layout(each, 0).screens[LOBBY]()) for each in later)]


def _inert(screen: Screen) -> Screen:
    return replace(screen, parts=[*map(_disabled, screen.parts)], notifies=False)


def _disabled(part: Part) -> Part:
    if "components" in part:
        return part | {"components": [*map(_disabled, part["components"])]}
    return part | {"disabled": True} if "custom_id" in part else part
