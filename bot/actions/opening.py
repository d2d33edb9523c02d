"""/pstro start and Rematch: opening a lobby here or in a thread, or a private game in the DM."""

from collections.abc import Sequence
from dataclasses import replace

from bot.actions import data, dm_games
from bot.actions.finding import (
    finished_game,
    played_game,
    require_usable_channel,
    unpaused_table,
    why_not_shown,
)
from bot.actions.gate import on_a_result, one_at_a_time, unlimited
from bot.actions.request import RefusedWithText, Request
from bot.computer.memory import Level
from bot.delivery.crowding import Want
from bot.delivery.direct import open_thread
from bot.delivery.failures import Cause, Failure
from bot.game.moves import Refused
from bot.locales import voice
from bot.screens import answers, words
from bot.screens.messages import LOBBY
from bot.screens.parts import notice
from bot.table import ending, lobby
from bot.table.kinds import PrivateGame, ServerGame
from bot.table.options import Choices
from bot.table.phases import Phase
from bot.table.players import Computer, Person, Player
from bot.table.refusals import MisTap, TableRefusal
from bot.table.series import series_after
from bot.table.state import TableState
from bot.table.table import Table


@one_at_a_time
async def start(request: Request, given: Choices, computers: int) -> None:
    options = await request.options(given)
    computer = Computer(options.level or Level.NORMAL)
    rivals = [computer] * computers
    if request.venue.in_dm:
        private = PrivateGame(await dm_games.find_dm(request), options)
        await dm_games.open_game(request, private, rivals or [computer])
    else:
        await _open_lobby(request, ServerGame(request.venue, options), [request.person, *rivals])


@unlimited
@on_a_result
@one_at_a_time
async def rematch(request: Request, game_id: int) -> None:
    """Open a game with the same options and computers. Other people take their seats by their own click."""
    if running := _game_being_played(request):
        await unpaused_table(request, running.state.id)
        raise Refused(MisTap.ALREADY_PLAYING)  # a second game or a refusal would move the pool
    request.throttle()  # only now, since its refusal is a message
    state, game, seat = await played_game(request, game_id)
    computers = [player for player in state.players if isinstance(player, Computer)]
    series = series_after(state.kind.series, state.players, game)
    if state.venue.in_dm:  # after a game for one, it is a first game against the easy computer
        private = PrivateGame(await dm_games.find_dm(request), state.options, series if computers else None)
        await dm_games.open_game(request, private, computers or [Computer(Level.EASY)])
        return
    person = replace(request.person, helped=game.seats[seat].helped)
    async with request.app.locks.named(("rematch", game_id)):  # of two at once, the second joins the first
        if table := _lobby_after(request, state):
            await _join_rematch(request, table, person)
            return
        kind = ServerGame(state.venue, replace(state.options, thread=False), series, game_id)
        table = await _open_lobby(request, kind, [person, *computers])
    for user_id in state.user_ids - (await finished_game(request, game_id)).user_ids:
        await data.forget_at(request.app, table, user_id)  # they asked to be forgotten while it opened
        await request.app.eraser.wipe_traces()


def _game_being_played(request: Request) -> Table | None:
    """Find this person's game here, if it has begun, has someone at it and does not give way."""
    table = request.app.tables.in_channel(request.venue.channel_id)
    if table is None or table.state.phase is Phase.LOBBY or request.user_id not in table.state.taking_part:
        return None
    return table if table.state.present and not (table.put_down or table.state.kind.gives_way) else None


def _lobby_after(request: Request, finished: TableState) -> Table | None:
    """Find a game's rematch, which may be in a thread, or else a lobby here with one of its players."""
    lobbies = [table for table in request.app.tables if table.state.phase is Phase.LOBBY]
    for table in lobbies:
        if isinstance(table.state.kind, ServerGame) and table.state.kind.rematch_of == finished.id:
            return table
    rivals = {player.user_id for player in finished.players if isinstance(player, Person)}
    here = (table for table in lobbies if table.state.venue == finished.venue)
    return next((table for table in here if table.state.taking_part & rivals), None)


async def _join_rematch(request: Request, table: Table, person: Person) -> None:
    request.require_room_for_a_game()
    async with table.change() as draft:
        lobby.join(draft, person)
    elsewhere = "" if table.state.venue == request.venue else f" <#{table.state.venue.channel_id}>"
    await request.say(request.t("You have a seat in the new game.") + elsewhere)


async def _open_lobby(request: Request, kind: ServerGame, players: Sequence[Player]) -> Table:
    """Open a lobby in a thread if one is asked for or the channel is taken, and otherwise here."""
    tables, channel, t = request.app.tables, request.channel, request.t
    request.require_room_for_a_game()
    request.refuse_if_busy(Want.NEW_GAME)
    wants_thread = channel.holds_threads and (kind.options.thread or tables.is_busy(kind.venue.channel_id))
    why_no_thread = ""
    if wants_thread and channel.missing_for_threads:
        why_no_thread = answers.missing_permissions(channel.missing_for_threads, t)
    elif wants_thread:
        try:
            return await _open_in_thread(request, kind, players)
        except Failure as failure:
            refused = why_not_shown(request, failure.cause)
            if failure.cause is Cause.OUTAGE:  # no reason for a waiting game to give way
                raise refused from None
            why_no_thread = answers.refusal(refused.reason, t)
    no_thread = why_no_thread and f"{t('I cannot open a thread.')} {why_no_thread}"
    require_usable_channel(request)
    if other := tables.in_channel(kind.venue.channel_id):
        async with other.change() as draft:
            ending.give_way(draft, request.user_id)
        if no_thread and not other.state.over:
            raise RefusedWithText(f"{t(TableRefusal.CHANNEL_BUSY.value)} {no_thread}")
    table = await _open_here(request, kind, players)
    if no_thread and kind.options.thread:
        await request.say(no_thread)
    return table


async def _open_here(request: Request, kind: ServerGame, players: Sequence[Player]) -> Table:
    table = await request.app.tables.open(lobby.new_lobby(kind, players, request.app.clock.now()))
    messages = request.app.display.of(table)
    if request.channel.private_thread:
        # Post to the channel as a test: a response gets through even if the bot is not in the thread.
        if cause := await messages.show():
            messages.lose_channel()
            raise why_not_shown(request, cause)
    elif await messages.answer_with(LOBBY, request.reply):
        return table
    await request.say(request.t("Your game is open, at the bottom of the channel."))
    return table


async def _open_in_thread(request: Request, kind: ServerGame, players: Sequence[Player]) -> Table:
    app, t = request.app, voice(kind.options.language)
    thread = await open_thread(app.delivery, kind.venue, t("A game of Pstro!"))
    table = await app.tables.open(lobby.new_lobby(replace(kind, venue=thread), players, app.clock.now()))
    app.display.of(table).refresh()
    player, where = words.mention(request.user_id), f"<#{thread.channel_id}>"
    signpost = t("🌈 {player} has opened a game in {thread}. Join in!", player=player, thread=where)
    await request.reply.post(notice(signpost), private=False)
    return table
