"""Opening a game in a person's DM: a private game or the lesson, and the steps that the daily deal shares."""

from collections.abc import Sequence

from bot.actions.finding import why_not_shown
from bot.actions.request import Request
from bot.computer.memory import Level
from bot.delivery.direct import dm_of
from bot.delivery.failures import Cause, Failure
from bot.game.moves import Refused
from bot.game.pieces import Variant
from bot.screens import alone
from bot.screens.answers import RequestRefusal
from bot.screens.parts import notice
from bot.table import lobby
from bot.table.luck import ScriptedLuck
from bot.table.phases import Closing, Phase
from bot.table.players import Computer
from bot.table.runs import run_after
from bot.table.setup import Options, Setup, Stakes, Venue
from bot.table.state import TableState
from bot.table.table import Table

LESSON_HOURGLASS = 60  # so that even a pupil who waits it out is done in three minutes
CARD_PATIENCE_SECONDS = 10  # then the person is sent to the DM, where the card is still on its way


async def start(request: Request, options: Options, computers: int) -> None:
    rivals = [Computer(options.level or Level.NORMAL)] * max(computers, 1)
    async with request.one_at_a_time():
        await open_game(request, Setup(await find_dm(request), options, Stakes.PRIVATE), rivals)


async def rematch(request: Request, state: TableState) -> None:
    """After a game for one, it is a first game against the easy computer."""
    assert state.game
    rivals = [player for player in state.players if isinstance(player, Computer)]
    run = run_after(state.setup.run, state.players, state.game) if rivals else None
    async with request.one_at_a_time():
        setup = Setup(await find_dm(request), state.options, Stakes.PRIVATE, run=run)
        await open_game(request, setup, rivals or [Computer(Level.EASY)])


async def learn(request: Request, coordinates: bool) -> None:
    options = Options(Variant.EASY, LESSON_HOURGLASS, language=request.language, coordinates=coordinates)
    async with request.one_at_a_time():
        dm = await find_dm(request)
        table = request.app.tables.in_channel(dm.channel_id)
        if table and table.state.setup.stakes is Stakes.LESSON:
            await resume(request, table, request.t("Your lesson is waiting for you."))
        else:
            await open_game(request, Setup(dm, options, Stakes.LESSON, ScriptedLuck()))


async def find_dm(request: Request) -> Venue:
    try:
        return await dm_of(request.app.delivery, request.user_id, request.venue)
    except Failure as failure:
        raise _why_no_dm(request, failure.cause) from None


async def open_game(request: Request, setup: Setup, rivals: Sequence[Computer] = ()) -> None:
    app, t = request.app, request.t
    other = app.tables.in_channel(setup.venue.channel_id)
    if other and other.state.setup.stakes is not Stakes.LESSON:
        busy = t("We already have a game in our DM. Finish it, or end it there with `/pstro stop`.")
        await resume(request, other, busy)
        return
    if other:  # a lesson counts for nothing, so it gives way
        await other.change(lambda change: change.close(Closing.STOPPED))
    app.tables.require_room_for(request.user_id)
    table = await app.tables.open(setup, [request.person, *rivals], first=lobby.deal_cards)
    if request.venue.in_dm:  # first, so that it stands above the card
        await request.reply.tell(alone.welcome(setup.stakes, t))
    app.messages(table).refresh()
    await table.until_dealt(CARD_PATIENCE_SECONDS)
    if table.state.closing is Closing.DM_CLOSED:
        raise Refused(RequestRefusal.DMS_CLOSED)
    if not request.venue.in_dm:
        await request.reply.tell(alone.invitation(setup.stakes, setup.venue, t))


async def resume(request: Request, table: Table, sentence: str) -> None:
    """Brings the table back to the bottom of the DM, under the answer."""
    messages, state = request.app.messages(table), table.state
    if request.venue.in_dm:
        await request.reply.tell(notice(sentence))
    if state.phase is Phase.PLAYING and not messages.just_reposted and (cause := await messages.repost()):
        raise _why_no_dm(request, cause)
    if not request.venue.in_dm:
        await request.reply.tell(alone.pointer(sentence, state.venue, request.t))


def _why_no_dm(request: Request, cause: Cause) -> Refused:
    return why_not_shown(request, cause) if cause is Cause.OUTAGE else Refused(RequestRefusal.DMS_CLOSED)
