"""Opening a game, and filling its lobby."""

from bot.actions.access import servers_only, unlimited
from bot.actions.finding import click_at_table, finished_game, require_usable_channel
from bot.actions.request import Request
from bot.computer.memory import Level
from bot.screens.messages import LOBBY
from bot.table import lobby
from bot.table.phases import Phase
from bot.table.players import Computer
from bot.table.setup import Choices, Options, Setup


@servers_only
async def start(request: Request, given: Choices, computers: int) -> None:
    defaults = await request.app.defaults.get(request.venue.guild_id)
    options = given.over(defaults.over(Options(language=request.language)))
    await _open_lobby(request, options, [Computer(options.level or Level.NORMAL)] * computers)


@servers_only
async def rematch(request: Request, game_id: int) -> None:
    """The same options and computers. People take their seats by their own click, as always."""
    table = request.app.tables.in_channel(request.venue.channel_id)
    if table and table.state.phase is Phase.LOBBY:
        await table.change(lambda change: lobby.join(change, request.person))
        await request.say(request.t("You have a seat in the new game."))
        return
    state = await finished_game(request, game_id)
    await _open_lobby(request, state.options, [each for each in state.players if isinstance(each, Computer)])


async def _open_lobby(request: Request, options: Options, computers: list[Computer]) -> None:
    require_usable_channel(request)
    table = await request.app.tables.open(Setup(request.venue, options), [request.person, *computers])
    if not await request.app.messages(table).introduce(LOBBY, request.reply):
        await request.say(request.t("Your game is open, at the bottom of the channel."))


async def join(request: Request, game_id: int) -> None:
    await click_at_table(request, game_id, lambda change: lobby.join(change, request.person))


async def add_computer(request: Request, game_id: int, level: Level) -> None:
    await click_at_table(request, game_id, lambda change: lobby.add_computer(change, request.user_id, level))


@unlimited
async def remove_computer(request: Request, game_id: int) -> None:
    await click_at_table(request, game_id, lambda change: lobby.remove_computer(change, request.user_id))


@unlimited
async def begin(request: Request, game_id: int) -> None:
    await click_at_table(request, game_id, lambda change: lobby.begin(change, request.user_id))
