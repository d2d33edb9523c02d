"""Opening a game in a person's DM, of any kind."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from bot.actions.finding import why_not_shown
from bot.actions.gate import one_at_a_time
from bot.actions.request import Request
from bot.delivery.crowding import Want
from bot.delivery.failures import Cause, Failure
from bot.delivery.priority import CrowdedOut, Priority
from bot.engine.venue import Dm
from bot.game.moves import Refused
from bot.locales.languages import Language
from bot.screens import answers
from bot.screens.answers import RequestRefusal
from bot.screens.kinds import screens_of
from bot.table import lobby
from bot.table.kinds import GameKind
from bot.table.phases import Closing, Phase
from bot.table.players import Computer, Player
from bot.table.table import Table

CARD_PATIENCE_SECONDS = 12  # longer than a DM that is opened too fast is tried

_NOT_THEIR_SETTINGS = {
    Cause.TOO_FAST: RequestRefusal.DMS_TOO_FAST,
    Cause.QUARANTINED: RequestRefusal.QUARANTINED,
}


@one_at_a_time
async def play_solo(
    request: Request, kind: Callable[[Dm, Language, bool], GameKind], coordinates: bool
) -> None:
    """Open a game for one whose kind needs nothing from the database, such as the lesson."""
    await open_game(request, kind(await find_dm(request), request.language, coordinates))


async def find_dm(request: Request) -> Dm:
    """Find or open the person's DM channel, without sending them anything."""
    dms, user_id = request.app.delivery.dms, request.user_id
    known = await dms.known.get(user_id)
    if request.venue.in_dm:
        if request.venue.channel_id != known:
            await dms.known.remember(user_id, request.venue.channel_id)
        return request.venue
    if not (known and request.app.tables.in_channel(known)):  # or they may be asking for that game
        request.refuse_if_busy(Want.EXTRA)
    try:
        return Dm(known or await dms.open(user_id, Priority.OTHER))
    except CrowdedOut:
        raise Refused(RequestRefusal.BUSY) from None
    except Failure as failure:
        raise _why_no_dm(request, failure.cause) from None


async def open_game(request: Request, kind: GameKind, rivals: Sequence[Computer] = ()) -> None:
    """Deal a game in the person's DM, or bring back the one that is there.

    A game with one try that is asked for on a server is only an invitation, until they come to the DM.
    """
    app, t, in_dm = request.app, request.t, request.venue.in_dm
    other = app.tables.in_channel(kind.venue.channel_id)
    invited = other is not None and other.state.is_invitation
    if other:
        screens, same_kind = screens_of(other.state.kind), other.state.kind.name == kind.name
        if not invited and (same_kind or not other.state.kind.gives_way):
            await bring_back(request, other, screens.asked_again(t) if same_kind else t(screens.busy))
            return
    # On a server, `find_dm` has already asked for room for an extra, unless a game was in their DM.
    request.refuse_if_busy(Want.EXTRA if other and not in_dm else Want.NEW_GAME)
    if other:
        async with other.change() as draft:
            draft.close(Closing.STOPPED)
    request.require_room_for_a_game()
    players: list[Player] = [request.person, *rivals]
    inviting, now = kind.one_try and not in_dm, app.clock.now()
    state = lobby.new_lobby(kind, players, now) if inviting else lobby.new_game(kind, players, now, app.rng)
    table, welcome = await app.tables.open(state), screens_of(kind).welcome(t)
    if in_dm and invited and request.reply.message_id:  # they have had the welcome, and that message is going
        await request.reply.acknowledge()
    elif in_dm:  # first, so that it stands above the card
        await request.say(welcome)
    messages = app.display.of(table)
    messages.refresh()
    sent = await table.until_sent(CARD_PATIENCE_SECONDS)
    if table.state.closing is Closing.DM_CLOSED:
        raise _why_no_dm(request, messages.dm_refusal or Cause.FORBIDDEN)
    if not in_dm:
        where = t("It is waiting in your DMs.") if sent else _why_late(request, table)
        await request.reply.tell(answers.pointer(f"{welcome}\n{where}", kind.venue, t))
    elif not sent:
        await request.say(_why_late(request, table))


async def bring_back(request: Request, table: Table, sentence: str) -> None:
    """Answer with this sentence, and post the table again at the bottom of the DM."""
    cause = None
    if not await table.until_sent(CARD_PATIENCE_SECONDS):
        sentence = _why_late(request, table)
    if request.venue.in_dm:
        await request.say(sentence)
    if table.state.phase is Phase.PLAYING:
        with suppress(Refused):  # it has only just been posted
            cause = await request.app.display.of(table).show(anew=True)
    if cause:
        raise _why_no_dm(request, cause)
    if not request.venue.in_dm:
        await request.reply.tell(answers.pointer(sentence, table.state.venue, request.t))


def _why_late(request: Request, table: Table) -> str:
    sentence = request.t("Discord is not taking my DM just now. I keep trying.")
    if table.state.kind.one_try:
        sentence += " " + request.t("No try is used until your card is shown.")
    return sentence


def _why_no_dm(request: Request, cause: Cause) -> Refused:
    if cause is Cause.OUTAGE:
        return why_not_shown(request, cause)
    return Refused(_NOT_THEIR_SETTINGS.get(cause, RequestRefusal.DMS_CLOSED))
