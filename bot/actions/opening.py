"""Opening a game: here, or in a thread of its own."""

from collections.abc import Sequence
from dataclasses import replace

from bot.actions import alone
from bot.actions.finding import finished_game, require_usable_channel, why_not_shown
from bot.actions.gate import Declined
from bot.actions.request import Request
from bot.computer.memory import Level
from bot.delivery.failures import Cause, Failure
from bot.delivery.threads import open_thread
from bot.game.moves import Refused
from bot.locales import voice
from bot.screens import answers, words
from bot.screens.answers import RequestRefusal
from bot.screens.messages import LOBBY
from bot.screens.parts import notice
from bot.table import lobby
from bot.table.change import Change
from bot.table.phases import Closing, Phase
from bot.table.players import Computer, Player
from bot.table.refusals import TableRefusal
from bot.table.runs import run_after
from bot.table.setup import Choices, Options, Setup
from bot.table.state import TableState
from bot.table.table import Table


async def start(request: Request, given: Choices, computers: int) -> None:
    defaults = await request.app.defaults.get(request.venue.guild_id)
    options = given.over(defaults.over(Options(language=request.language)))
    if request.venue.in_dm:
        await alone.start(request, options, computers)
        return
    players: list[Player] = [request.person, *[Computer(options.level or Level.NORMAL)] * computers]
    await _open_lobby(request, Setup(request.venue, options), players)


async def rematch(request: Request, game_id: int) -> None:
    """The same options and computers. People take their seats by their own click, as always."""
    state = await finished_game(request, game_id)
    seat = state.seat_of(request.user_id)
    if seat is None or state.game is None:
        raise Refused(RequestRefusal.DID_NOT_PLAY)
    if state.venue.in_dm:
        await alone.rematch(request, state)
        return
    person = replace(request.person, helped=state.game.seats[seat].helped)
    async with request.app.delivery.lock(("rematch", game_id)):  # of two at once, the second joins the first
        if table := _lobby_after(request, state):
            request.app.tables.require_room_for(request.user_id)
            await table.change(lambda change: lobby.join(change, person))
            venue = table.state.venue
            elsewhere = "" if venue == request.venue else f" <#{venue.channel_id}>"
            await request.say(request.t("You have a seat in the new game.") + elsewhere)
            return
        run = run_after(state.setup.run, state.players, state.game)
        setup = Setup(request.venue, replace(state.options, thread=False), run=run, rematch_of=game_id)
        await _open_lobby(request, setup, [person, *(p for p in state.players if isinstance(p, Computer))])


def _lobby_after(request: Request, finished: TableState) -> Table | None:
    """Its rematch, which may have gone to a thread, or else a lobby here in which one of its players sits."""
    lobbies = [table for table in request.app.tables if table.state.phase is Phase.LOBBY]
    rematches = (table for table in lobbies if table.state.setup.rematch_of == finished.id)
    with_a_rival = (
        table
        for table in lobbies
        if table.state.venue == finished.venue
        and any(finished.seat_of(person.user_id) is not None for person in table.state.people.values())
    )
    return next(rematches, None) or next(with_a_rival, None)


async def _open_lobby(request: Request, setup: Setup, players: Sequence[Player]) -> None:
    async with request.one_at_a_time():
        request.app.tables.require_room_for(request.user_id)
        await _open_somewhere(request, setup, players)


async def _open_somewhere(request: Request, setup: Setup, players: Sequence[Player]) -> None:
    tables, channel, t = request.app.tables, request.channel, request.t
    occupied = tables.is_busy(request.venue.channel_id)
    wants_thread = channel.holds_threads and (occupied or setup.options.thread)
    no_thread = ""
    if wants_thread and channel.missing_for_threads:
        no_thread = (
            f"{t('I cannot open a thread.')} {answers.missing_permissions(channel.missing_for_threads, t)}"
        )
    elif wants_thread:
        try:
            await _open_in_thread(request, setup, players)
            return
        except Failure as failure:
            refused = why_not_shown(request, failure.cause)
            if failure.cause is Cause.OUTAGE:  # no reason for a waiting game to give way
                raise refused from None
            no_thread = f"{t('I cannot open a thread.')} {t(answers.REASONS[refused.reason])}"
    require_usable_channel(request)
    if other := tables.in_channel(request.venue.channel_id):
        await other.change(_give_way_if_waiting)
        if no_thread and not other.state.over:
            raise Declined(f"{t(answers.REASONS[TableRefusal.CHANNEL_BUSY])} {no_thread}")
    await _open_here(request, setup, players)
    if no_thread and setup.options.thread:
        await request.say(no_thread)


def _give_way_if_waiting(change: Change) -> None:
    """H13."""
    if not change.state.present:
        change.close(Closing.ABANDONED)


async def _open_here(request: Request, setup: Setup, players: Sequence[Player]) -> None:
    table = await request.app.tables.open(setup, players)
    messages = request.app.messages(table)
    if request.channel.private_thread:
        # A response would get through even if the bot is not in the thread, and nothing after it.
        if cause := await messages.until_shown():
            messages.lose_channel()
            raise why_not_shown(request, cause)
    elif await messages.introduce(LOBBY, request.reply):
        return
    await request.say(request.t("Your game is open, at the bottom of the channel."))


async def _open_in_thread(request: Request, setup: Setup, players: Sequence[Player]) -> None:
    t = voice(setup.options.language)
    venue = await open_thread(request.app.delivery, request.venue, t("A game of Pstro!"))
    table = await request.app.tables.open(replace(setup, venue=venue), players)
    request.app.messages(table).refresh()
    signpost = t(
        "🌈 {player} has opened a game in {thread}. Join in!",
        player=words.mention(request.user_id),
        thread=f"<#{venue.channel_id}>",
    )
    await request.reply.post(notice(signpost), private=False)
