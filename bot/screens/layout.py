"""Which messages a table should have at this moment, and which screen each shows."""

from dataclasses import replace
from functools import partial

from bot.game.state import Face, Game
from bot.game.view import View
from bot.locales import Voice, voice
from bot.night.state import NightState
from bot.screens import daily, lobby, panel, pool, private
from bot.screens.kinds import KindScreens, screens_of
from bot.screens.messages import CALL, LOBBY, PANEL, RESULT, Layout, MessageKey, MessageKind, PrivateDelivery
from bot.screens.parts import Screen, Style, text
from bot.table.kinds import DailyDeal
from bot.table.phases import Closing, Phase
from bot.table.players import Erased, Person
from bot.table.view import OwnCards, TableView


def table_layout(
    view: TableView, cards: OwnCards, bot_id: int, readers: PrivateDelivery, night: NightState | None = None
) -> Layout:
    kind = screens_of(view.kind, night)
    layout = Layout(view.venue.channel_id, final=view.phase.over, awaits_news=kind.awaits_news)
    layout.forgotten = [seat for seat, player in enumerate(view.players) if isinstance(player, Erased)]
    t, game = voice(view.options.language), view.game
    if game is None and view.venue.in_dm and view.closing is not Closing.UNREADABLE:
        _add_invitation(layout, view, t)
    elif view.phase is Phase.CLOSED:
        key = PANEL if game and game.turn else LOBBY
        layout.screens[key] = partial(kind.closed, view, t)
        layout.final_message = key if view.closing is Closing.UNREADABLE else None
    elif game is None:
        layout.screens[LOBBY] = partial(lobby.lobby, view, t)
        layout.dms_to_open = [player.user_id for player in view.players if isinstance(player, Person)]
    elif view.revealed:
        _add_pool_turned_up(layout, view.id, view.revealed)
        layout.screens[RESULT], layout.final_message = partial(kind.ending, view, view.revealed, t), RESULT
    elif view.phase is Phase.PLAYING:
        _add_pool(layout, view, game, kind, t)
        layout.screens[PANEL] = partial(panel.panel, view, bot_id, t, kind.known_card)
        _add_reminder(layout, view, game, readers)
    elif not view.venue.in_dm:  # in a DM the card has the clock and Ready, and is all that is needed
        fetched = any(key.kind is MessageKind.CARD for key in readers.opened)
        layout.screens[LOBBY] = partial(lobby.hourglass, view, frozenset(readers.closed_dms), fetched, t)
        _add_calls(layout, view, game, readers, t)
    if game:
        _add_private(layout, view, game, kind, cards, readers)
    return layout


def _add_invitation(layout: Layout, view: TableView, t: Voice) -> None:
    """Add the DM that waits for its player. If it is never taken up, it goes and leaves nothing."""
    if (
        isinstance(view.kind, DailyDeal)
        and not view.phase.over
        and isinstance(player := view.players[0], Person)
    ):
        layout.recipients[CALL] = player
        layout.screens[CALL] = partial(daily.invitation, view.kind, t)


def _add_calls(layout: Layout, view: TableView, game: View, readers: PrivateDelivery, t: Voice) -> None:
    for seat in readers.closed_dms if view.kind.calls_players else ():
        if isinstance(player := view.players[seat], Person) and not (player.ready or game.seats[seat].left):
            layout.screens[MessageKey(MessageKind.CALL, seat)] = partial(lobby.call, player.user_id, t)


def _add_pool(layout: Layout, view: TableView, game: View, kind: KindScreens, t: Voice) -> None:
    for part, slots in enumerate(pool.pool_parts(len(game.pool))):
        lying = game.pool[slots.start : slots.stop]
        lights = dict.fromkeys(game.misses, Style.MAIN) | dict.fromkeys(game.matches, Style.GO)
        picked = {slot: style for slot, style in lights.items() if slot in slots}
        if view.options.coordinates:
            above = "" if part else pool.left_face_up(game, t)
            screen = partial(pool.labelled_pool, view.id, slots, lying, picked, above)
        else:
            screen = partial(pool.pool, view.id, slots, lying, picked, False)
        heading = "" if part else kind.above_pool(view, game, t)
        layout.screens[MessageKey(MessageKind.POOL, part)] = _headed(heading, screen)


def _add_pool_turned_up(layout: Layout, game_id: int, game: Game) -> None:
    for part, slots in enumerate(pool.pool_parts(len(game.pool))):
        lying = tuple(Face.GONE if game.faces[slot] is Face.GONE else game.pool[slot] for slot in slots)
        key = MessageKey(MessageKind.POOL, part)
        layout.screens[key] = partial(pool.pool, game_id, slots, lying, {}, True)


def _add_reminder(layout: Layout, view: TableView, game: View, readers: PrivateDelivery) -> None:
    """Add the half-time reminder: by DM where it can be, since in the channel it pushes the pool up."""
    mover = view.players[game.active]
    if view.reminding and isinstance(mover, Person):
        key = MessageKey(MessageKind.REMINDER, game.turn)
        if by_dm := game.active not in readers.closed_dms:
            key = MessageKey(MessageKind.DM_REMINDER, game.active)
            layout.recipients[key] = mover
        t = voice(mover.language if by_dm else view.options.language)
        layout.screens[key] = partial(panel.reminder, view, mover.user_id, by_dm, t)


def _add_private(
    layout: Layout, view: TableView, game: View, kind: KindScreens, cards: OwnCards, readers: PrivateDelivery
) -> None:
    """Add each person's DM, and the private copies that they have opened in the channel."""
    people = {seat: player for seat, player in enumerate(view.players) if isinstance(player, Person)}
    dms = {MessageKey(MessageKind.DM, seat): person for seat, person in people.items()}
    layout.recipients |= dms
    for key, language in ({key: person.language for key, person in dms.items()} | readers.opened).items():
        if key.number not in people:
            continue
        person, seat, card, t = people[key.number], game.seats[key.number], cards[key.number], voice(language)
        table_url = view.venue.url if key.kind is MessageKind.DM and not view.venue.in_dm else None
        frame = private.Frame(view.id, view.options.coordinates, table_url, key.number)
        if card and not game.turn and key.kind is not MessageKind.BOARD:
            clock = kind.clock(view, t)
            screen = partial(private.card, frame, card, clock, person.ready_on_card, person.helped, t)
            layout.screens[key] = _headed(kind.above_card(t), screen)
            layout.secrets.add(key)
        elif key.kind is MessageKind.CARD or (key.kind is MessageKind.DM and view.venue.in_dm):
            continue
        elif seat.left or view.phase.over:
            why = kind.farewell(view, key.number, t)
            layout.screens[key] = partial(private.last_board, frame, seat.board, why, kind.way_on(t), t)
        else:
            aiming = person.aiming_multi
            layout.screens[key] = partial(
                private.board, frame, seat.board, seat.kept, aiming, seat.away, card, t
            )


def _headed(heading: str, screen: partial[Screen]) -> partial[Screen]:
    return partial(_with_heading, heading, screen) if heading else screen


def _with_heading(heading: str, render: partial[Screen]) -> Screen:
    screen = render()
    return replace(screen, parts=[text(heading), *screen.parts])
