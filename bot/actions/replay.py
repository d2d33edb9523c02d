"""Stepping through a finished game."""

from bot.actions import daily
from bot.actions.gate import costs, on_a_result
from bot.actions.request import Request
from bot.delivery.crowding import Want
from bot.game.moves import Refused
from bot.screens import replay
from bot.screens.answers import RequestRefusal
from bot.screens.buttons import ReplayButton
from bot.table.kinds import DailyDeal
from bot.table.moments import Moment, next_mistake
from bot.table.visibility import table_view


@on_a_result
@costs(1 / 8)  # it is pressed many times in a row
async def show(
    request: Request, game_id: int, step: int | None = None, way: ReplayButton | None = None
) -> None:
    """Show one step in the private message, or with no step open that message."""
    request.refuse_if_busy(Want.EXTRA)
    state = await request.app.games.load_finished(game_id)
    if state is None:
        raise Refused(RequestRefusal.NO_REPLAY)
    seat = state.seat_of(request.user_id)
    if seat is None and isinstance(state.kind, DailyDeal):
        await daily.require_day_over(request, state.kind.day)
    elif seat is None and state.venue != request.venue:
        raise Refused(RequestRefusal.DID_NOT_PLAY)
    moments = await request.app.games.moments(state)
    if moments is None:
        raise Refused(RequestRefusal.NO_REPLAY)
    screen = replay.step(table_view(state), moments, _landing(moments, step or 0, way, seat), seat, request.t)
    in_place = step is not None and request.on_ephemeral_message
    await (request.reply.update(screen) if in_place else request.reply.tell(screen))


def _landing(moments: list[Moment], step: int, way: ReplayButton | None, seat: int | None) -> int:
    """Choose the step to show. A button of an older release counts moves, so its number may be far off."""
    last = len(moments) - 1
    if way is ReplayButton.LAST:
        return last
    if way is ReplayButton.MISTAKE and (mistake := next_mistake(moments, seat, step - 1)):
        return mistake
    return max(0, min(step, last))
