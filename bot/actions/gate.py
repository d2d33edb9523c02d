"""The gate that every command and click passes: it limits how often each person asks, and words refusals.

What a seat may do in its game is judged by the table, under its lock.
"""

import logging
from collections.abc import Awaitable, Callable
from contextlib import nullcontext
from enum import Enum
from typing import TypeVar

from bot.actions.request import RefusedWithText, Request
from bot.engine.store import StoreFailed
from bot.game.moves import Refusal, Refused
from bot.screens import answers
from bot.screens.answers import RequestRefusal
from bot.screens.buttons import Ts
from bot.table.refusals import TableRefusal

log = logging.getLogger(__name__)

_Action = TypeVar("_Action", bound=Callable[..., Awaitable[None]])

_COSTS: dict[object, float] = {}  # by action, as shares of an ordinary one's
_ONE_AT_A_TIME: set[object] = set()

# Mis-taps are explained only once to each player, since every answer pushes the pool up.
_MIS_TAPS = {
    *(Refusal.NOT_YOUR_TURN, Refusal.REVEALING, Refusal.TOKEN_IN_HAND, Refusal.NAME_A_COLOUR),
    *(Refusal.SLOT_EMPTY, Refusal.ALREADY_PICKED, Refusal.NEEDS_FACE_DOWN, Refusal.FIELD_TAKEN),
    *(TableRefusal.STALE, TableRefusal.NOT_AWAY),
}


def unlimited(action: _Action) -> _Action:
    """Exempt an action from the throttle. Use it only where the rules limit how often it can succeed."""
    _COSTS[action] = 0
    return action


def lightly_throttled(action: _Action) -> _Action:
    """Throttle an action less, because a person does it many times in a row."""
    _COSTS[action] = 1 / 8
    return action


def one_at_a_time(action: _Action) -> _Action:
    """Run an action under its person's lock. Every action that stores a person or erases one needs it."""
    _ONE_AT_A_TIME.add(action)
    return action


async def perform(request: Request, action: Callable[[Request, *Ts], Awaitable[None]], *given: *Ts) -> None:
    """Run an action, and turn whatever goes wrong in it into a private sentence."""
    try:
        if request.app.services.shutting_down:
            raise Refused(RequestRefusal.RESTARTING)
        if cost := _COSTS.get(action, 1):
            request.throttle(cost)
        async with request.app.locks.named(request.user_id) if action in _ONE_AT_A_TIME else nullcontext():
            await action(request, *given)
    except Refused as refused:
        if _has_been_told(request, refused.reason):
            await request.reply.acknowledge()
        else:
            await request.say(answers.refusal(refused.reason, request.t))
    except RefusedWithText as declined:
        await request.say(declined.sentence)
    except StoreFailed as failure:
        log.error("the database failed: %s", failure)
        await request.say(answers.refusal(RequestRefusal.NOT_SAVED, request.t))
    except Exception:
        log.exception("an interaction failed in channel %d", request.venue.channel_id)
        await request.say(answers.refusal(RequestRefusal.BROKEN, request.t))


@unlimited
async def refuse(request: Request, reason: RequestRefusal) -> None:
    """Refuse a command or a button that was not understood."""
    raise Refused(reason)


def _has_been_told(request: Request, reason: Enum) -> bool:
    """Say whether this is a player's mis-tap that was explained before, and note that now it is."""
    table = request.app.tables.in_channel(request.venue.channel_id)
    if reason not in _MIS_TAPS or table is None or table.state.seat_of(request.user_id) is None:
        return False
    told = (request.user_id, reason) in table.explained
    table.explained.add((request.user_id, reason))
    return told and request.reply.message_id is not None
