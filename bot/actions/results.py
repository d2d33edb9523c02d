"""What outlasts a game: reviews, stats and the leaderboard."""

from bot.actions.access import servers_only
from bot.actions.finding import finished_game
from bot.actions.request import Request
from bot.game.moves import Refused
from bot.screens import result, stats
from bot.screens.answers import RequestRefusal


async def review(request: Request, game_id: int) -> None:
    state = await finished_game(request, game_id)
    seat = state.seat_of(request.user_id)
    if seat is None or state.game is None:
        raise Refused(RequestRefusal.DID_NOT_PLAY)
    reviews = await request.app.games.review(state)
    await request.reply.tell(result.review(state.game, seat, reviews[seat], request.t))


@servers_only
async def show_stats(request: Request, user_id: int) -> None:
    found = await request.app.results.stats(request.venue.guild_id, user_id)
    await request.reply.tell(stats.stats(user_id, found, request.t))


@servers_only
async def leaderboard(request: Request, _game_id: int = 0, page: int = 0) -> None:
    board = await request.app.results.leaderboard(request.venue.guild_id, request.user_id, page)
    await request.reply.turn_page(stats.leaderboard(board, request.t))
