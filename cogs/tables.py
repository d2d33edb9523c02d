"""Opening, finding, leaving and stopping a game."""

from dataclasses import replace
from typing import Any

from bot.computer.memory import Level
from bot.delivery.responses import introduce
from bot.game.moves import Refusal, Refused
from bot.screens import answers
from bot.screens.parts import Screen, custom_id, text
from bot.screens.spots import LOBBY
from bot.table.change import Change
from bot.table.state import Options, Phase, Player, TableState
from bot.table.table import Table
from cogs.request import Request


async def start(request: Request, given: dict[str, Any], computers: int) -> None:
    chosen = await request.app.defaults.get(request.guild_id) | given
    options = replace(Options(language=request.language), **chosen)
    await _open_lobby(request, options, [options.level or Level.NORMAL] * computers)


async def rematch(request: Request, game_id: int) -> None:
    """The same options and computers. People take their seats by their own click, as always."""
    table = request.app.hall.in_channel(request.channel_id)
    if table and table.state.phase is Phase.LOBBY:
        await table.change(lambda change: change.join(request.user_id, request.language))
        await request.say(request.t("You have a seat in the new game."))
        return
    state = await finished_game(request, game_id)
    await _open_lobby(request, state.options, [player.level for player in state.players if player.level])


async def finished_game(request: Request, game_id: int) -> TableState:
    state = await request.app.games.load_finished(game_id)
    if state is None or state.channel_id != request.channel_id:
        raise Refused(Refusal.GAME_OVER)
    return state


async def _open_lobby(request: Request, options: Options, computers: list[Level]) -> None:
    guild_id = request.guild_id
    request.require_channel_usable()
    request.throttle()
    players = [Player(request.user_id, request.language), *(Player(None, level=level) for level in computers)]
    table = await request.app.hall.open(guild_id, request.channel_id, options, players)
    if not await introduce(request.app.courier(table), LOBBY, request.reply):
        await request.say(request.t("Your game is open, at the bottom of the channel."))


async def resume(request: Request, table: Table) -> None:
    """For a paused game: say what is still wrong, or else set it going."""
    if not request.in_dm:
        request.require_channel_usable(paused=table.state.paused)
    request.throttle()
    request.app.courier(table).try_again()
    await table.change(Change.resume)


async def repost(request: Request) -> None:
    table = request.table_here()
    courier = request.app.courier(table)
    await resume(request, table)
    courier.repost()
    await request.say(request.t("Here is the table again, at the bottom of the channel."))


async def leave(request: Request) -> None:
    await request.table_here().change(lambda change: change.leave(request.user_id))
    await request.say(request.t("You have left this game."))


async def ask_to_stop(request: Request) -> None:
    table, t = request.table_here(), request.t
    table.draft().require_may_stop(request.user_id, request.moderator)
    question = t("Stop this game for everyone? There will be no result.")
    await request.reply.tell(
        answers.confirmation(question, t("Stop the game"), custom_id(table.state.id, "stop"), t)
    )


async def stop(request: Request, table: Table) -> None:
    await table.change(lambda change: change.stop(request.user_id, request.moderator))
    await request.reply.update(Screen([text(request.t("This game was stopped."))]))
