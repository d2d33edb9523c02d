"""The daily deal (H16): one try, and sharing its result."""

import logging
from dataclasses import replace
from datetime import date

from bot.actions import alone
from bot.actions.finding import finished_game
from bot.actions.request import Request
from bot.delivery.direct import post_once
from bot.delivery.failures import Failure
from bot.game.moves import Refused
from bot.game.pieces import Variant
from bot.screens import daily
from bot.screens.answers import RequestRefusal
from bot.screens.parts import Screen
from bot.table.daily import computers_score
from bot.table.setup import DailyTry, Options, Setup, Stakes
from bot.table.visibility import table_view

log = logging.getLogger(__name__)


async def play(request: Request, _game_id: int = 0, coordinates: bool = False) -> None:
    app, user_id, t = request.app, request.user_id, request.t
    async with request.one_at_a_time():
        dm = await alone.find_dm(request)
        table, today = app.tables.in_channel(dm.channel_id), app.clock.today()
        if table and (begun := table.state.setup.daily):
            await alone.resume(request, table, t("Your try at the deal of {day} goes on.", day=begun.day))
        elif await app.daily.has_tried(user_id, today):
            await request.reply.tell(await _outcome(request, today))
        else:
            options = Options(Variant.HARD, language=request.language, coordinates=coordinates)
            setup = Setup(dm, options, Stakes.DAILY, await app.daily.luck(today))
            streak = await app.daily.streak_before(user_id, today) + 1
            this_try = DailyTry(today, streak, computers_score(setup), request.venue)
            await alone.open_game(request, replace(setup, daily=this_try))


async def _outcome(request: Request, day: date) -> Screen:
    app = request.app
    best = [] if request.venue.in_dm else await app.daily.best(request.venue.guild_id, day)
    own = await app.daily.try_of(request.user_id, day)
    state = await app.games.load_finished(own.game_id) if own else None
    if state and state.game and state.setup.daily:
        return daily.played(table_view(state), state.setup.daily, state.game, best, request.t)
    return daily.used(day, best, request.t)


async def share(request: Request, game_id: int) -> None:
    """A result is posted once. After that, and where it cannot be posted, it is given as text to copy."""
    app, t = request.app, request.t
    state = await finished_game(request, game_id)
    this_try, game = state.setup.daily, state.game
    if this_try is None or game is None or state.seat_of(request.user_id) is None:
        raise Refused(RequestRefusal.DID_NOT_PLAY)
    venue = this_try.origin if request.venue.in_dm else request.venue
    async with request.one_at_a_time():
        own = await app.daily.try_of(request.user_id, this_try.day)
        recent = (app.clock.today() - this_try.day).days <= 1  # later, they may no longer belong there
        if own and recent and not own.shared and not venue.in_dm:
            screen = daily.shared(table_view(state), this_try, game, t)
            try:
                await post_once(app.delivery, venue.channel_id, screen, f"share {game_id}")
            except Failure as failure:
                log.info("game %d: not shared: %s", game_id, failure)
            else:
                await app.daily.note_shared(request.user_id, this_try.day)
                await request.say(t("Shared in {channel}.", channel=f"<#{venue.channel_id}>"))
                return
    await request.reply.tell(daily.to_copy(this_try, game, t))
