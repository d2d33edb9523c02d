"""The daily deal (H16): one try, and sharing its result."""

import logging
from datetime import date

from bot.actions import dm_games
from bot.actions.finding import played_game
from bot.actions.gate import on_a_result, one_at_a_time
from bot.actions.request import Request
from bot.delivery.direct import post_once
from bot.delivery.failures import Failure
from bot.game.moves import Refused
from bot.screens import daily
from bot.screens.answers import RequestRefusal
from bot.screens.kinds import screens_of
from bot.screens.parts import Screen
from bot.table.daily import computers_score
from bot.table.kinds import DailyDeal
from bot.table.solo_score import SoloScore
from bot.table.visibility import table_view

log = logging.getLogger(__name__)


@on_a_result
@one_at_a_time
async def play(request: Request, coordinates: bool = False) -> None:
    """Begin today's try, bring back the one under way, or show how today's went."""
    app, user_id, dm = request.app, request.user_id, await dm_games.find_dm(request)
    table, today = app.tables.in_channel(dm.channel_id), app.days.today
    begun = table.state.kind if table and isinstance(table.state.kind, DailyDeal) else None
    if table and begun and not table.state.is_invitation:
        await dm_games.bring_back(request, table, screens_of(begun).asked_again(request.t))
    elif await app.daily.has_tried(user_id, today):
        await request.reply.tell(await _outcome(request, today))
    else:
        seed, streak = await app.daily.seed(today), await app.daily.streak_with(user_id, today)
        origin = None if request.venue.in_dm else request.venue
        if begun and request.venue.in_dm:  # they take up the invitation, which may be from yesterday
            origin, coordinates = begun.origin, coordinates or begun.coordinates
        kind = DailyDeal(
            dm, request.language, coordinates, seed, today, streak, computers_score(seed), origin
        )
        await dm_games.open_game(request, kind)


async def _outcome(request: Request, day: date) -> Screen:
    app, user_id, venue = request.app, request.user_id, request.venue
    ranks = [] if venue.in_dm else await app.lists.today(venue.guild_id, day)
    today = daily.Today(day, app.days.calendar.ends_at(day), ranks)
    own = await app.daily.try_of(user_id, day)
    state = await app.games.load_finished(own.game_id) if own else None
    if state and state.game and isinstance(deal := (view := table_view(state)).kind, DailyDeal):
        elsewhere = not venue.in_dm and all(rank.user_id != user_id for rank in ranks)
        place = None if elsewhere else await app.daily.place_of(user_id, deal, SoloScore.of(state.game))
        return daily.played(view, deal, state.game, today, place, request.t)
    return daily.used(today, request.t)


@on_a_result
@one_at_a_time
async def share(request: Request, game_id: int) -> None:
    """Post a result, once. After that, and where it cannot be posted, give it as text to copy."""
    state, game, _ = await played_game(request, game_id)
    app, t, view = request.app, request.t, table_view(state)
    if not isinstance(deal := view.kind, DailyDeal):
        raise Refused(RequestRefusal.DID_NOT_PLAY)
    venue = deal.origin if request.venue.in_dm else request.venue
    own = await app.daily.try_of(request.user_id, deal.day)
    recent = (app.days.today - deal.day).days <= 1  # later, they may have left that server
    if own and recent and not own.shared and venue:
        try:
            screen = daily.shared(view, deal, game, t)
            await post_once(app.delivery, venue.channel_id, screen, f"share {game_id}")
        except Failure as failure:
            log.info("game %d: not shared: %s", game_id, failure)
        else:
            await app.daily.note_shared(request.user_id, deal.day)
            await request.say(t("Shared in {channel}.", channel=f"<#{venue.channel_id}>"))
            return
    await request.reply.tell(daily.to_copy(deal, game, t))


async def require_day_over(request: Request, day: date) -> None:
    """Refuse the replay of another's try until its day and the asker's own try are over."""
    own = await request.app.daily.try_of(request.user_id, day)
    table = request.app.tables.get(own.game_id) if own else None  # a try may go on past midnight
    if request.app.days.today <= day or (table and not table.state.over):
        raise Refused(RequestRefusal.DAY_NOT_OVER)
