"""Reviews, stats and the leaderboard."""

from datetime import date

from bot.actions.finding import played_game
from bot.actions.gate import on_a_result
from bot.actions.request import Request
from bot.daily.calendar import ONE_DAY, month_of
from bot.delivery.crowding import Want
from bot.game.moves import Refused
from bot.screens import daily_lists, leaderboards, result, stats
from bot.screens.answers import RequestRefusal
from bot.screens.buttons import Ranking


@on_a_result
async def review(request: Request, game_id: int) -> None:
    request.refuse_if_busy(Want.EXTRA)
    state, game, seat = await played_game(request, game_id)
    reviews = await request.app.games.review(state)
    await request.reply.tell(result.review(game_id, game, seat, reviews[seat], request.t))


async def show_stats(request: Request, user_id: int) -> None:
    request.refuse_if_busy(Want.EXTRA)
    app, in_dm = request.app, request.venue.in_dm
    if in_dm and user_id != request.user_id:
        raise Refused(RequestRefusal.OWN_STATS_ONLY)
    found = await app.results.stats(request.venue.guild_id, user_id)
    month = [] if in_dm else await app.lists.month(request.venue.guild_id, app.days.today)
    months_won = await app.lists.months_won(user_id, request.venue.guild_id)
    if in_dm:
        await request.reply.tell(
            stats.private_stats(found, await app.daily.stats(user_id), months_won, request.t)
        )
    else:
        await request.reply.tell(stats.stats(user_id, found, month, months_won, request.t))


async def ratings(request: Request, page: int) -> None:
    """Answer the paging buttons of the ratings, whose custom_id names no board."""
    await leaderboard(request, Ranking.RATING, page)


async def leaderboard(request: Request, board: Ranking, page: int = 0) -> None:
    request.refuse_if_busy(Want.EXTRA)
    app, guild_id, user_id, t = request.app, request.require_server().guild_id, request.user_id, request.t
    today = app.days.today
    if board is Ranking.RATING:
        screen = leaderboards.rating(await app.results.leaderboard(guild_id, user_id, page), t)
    elif board is Ranking.TODAY:
        ranks, tried = await app.lists.today(guild_id, today), await app.daily.has_tried(user_id, today)
        screen = leaderboards.today(today, ranks, user_id, page, tried, t)
    else:
        month, tried = await app.lists.month(guild_id, today), await app.daily.has_tried(user_id, today)
        screen = leaderboards.month(today, month, await _last_month(request, today), user_id, page, tried, t)
    await request.reply.replace_or_tell(screen)


async def _last_month(request: Request, today: date) -> str:
    """Give the line that says who won last month, or when that will be known."""
    app, guild_id, last_day = request.app, request.venue.guild_id, month_of(today) - ONE_DAY
    if champions := await app.lists.champions(guild_id, month_of(last_day)):
        return daily_lists.champions(champions, request.t)
    if app.days.last_closed < last_day and await app.lists.month(guild_id, last_day):
        return daily_lists.champions_to_come(last_day, app.days.calendar.closes_at(last_day), request.t)
    return ""
