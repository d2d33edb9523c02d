"""Reviews, stats and the leaderboard."""

from bot.actions.finding import played_game
from bot.actions.gate import on_a_result
from bot.actions.request import Request
from bot.game.moves import Refused
from bot.screens import result, stats
from bot.screens.answers import RequestRefusal


@on_a_result
async def review(request: Request, game_id: int) -> None:
    state, game, seat = await played_game(request, game_id)
    reviews = await request.app.games.review(state)
    await request.reply.tell(result.review(game_id, game, seat, reviews[seat], request.t))


async def show_stats(request: Request, user_id: int) -> None:
    app, in_dm = request.app, request.venue.in_dm
    if in_dm and user_id != request.user_id:
        raise Refused(RequestRefusal.OWN_STATS_ONLY)
    found = await app.results.stats(request.venue.guild_id, user_id)
    if in_dm:
        deals = await app.daily.stats(user_id, app.clock.today())
        await request.reply.tell(stats.private_stats(found, deals, request.t))
    else:
        await request.reply.tell(stats.stats(user_id, found, request.t))


async def leaderboard(request: Request, page: int = 0) -> None:
    board = await request.app.results.leaderboard(request.require_server().guild_id, request.user_id, page)
    await request.reply.replace_or_tell(stats.leaderboard(board, request.t))
