"""Stepping through a finished game."""

from bot.actions.gate import light
from bot.actions.request import Request
from bot.game.moves import Refused
from bot.screens import replay
from bot.screens.answers import RequestRefusal
from bot.table.state import TableState
from bot.table.visibility import table_view


@light
async def show(
    request: Request, game_id: int, step: int | None = None, _way: replay.Way | None = None
) -> None:
    """With no step it is the result's button, which opens the private message."""
    state = await request.app.games.load_finished(game_id)
    if state is None:
        raise Refused(RequestRefusal.NO_REPLAY)
    seat = state.seat_of(request.user_id)
    if seat is None:
        await _admit_onlooker(request, state)
    moments = await request.app.games.moments(state)
    if moments is None:
        raise Refused(RequestRefusal.NO_REPLAY)
    screen = replay.step(table_view(state), moments, min(step or 0, len(moments) - 1), seat, request.t)
    in_place = step is not None and request.on_private_message
    await (request.reply.update(screen) if in_place else request.reply.tell(screen))


async def _admit_onlooker(request: Request, state: TableState) -> None:
    app, daily = request.app, state.setup.daily
    if daily is None:
        if state.venue != request.venue:
            raise Refused(RequestRefusal.DID_NOT_PLAY)
        return
    own = await app.daily.try_of(request.user_id, daily.day)
    table = app.tables.get(own.game_id) if own else None  # a try may go on past midnight
    if app.clock.today() <= daily.day or (table and not table.state.over):
        raise Refused(RequestRefusal.DAY_NOT_OVER)
