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
from bot.screens.messages import MessageKind
from bot.table.phases import Phase
from bot.table.refusals import MisTap, TableRefusal

log = logging.getLogger(__name__)

_Action = TypeVar("_Action", bound=Callable[..., Awaitable[None]])

_COSTS: dict[object, float] = {}
_ONE_AT_A_TIME: set[object] = set()
_ON_RESULTS: set[object] = set()


def costs(share: float) -> Callable[[_Action], _Action]:
    """Make the throttle count an action as this share of an ordinary one."""

    def mark(action: _Action) -> _Action:
        _COSTS[action] = share
        return action

    return mark


def unlimited(action: _Action) -> _Action:
    """Exempt an action from the throttle. The rules must limit it, or it must throttle itself."""
    return costs(0)(action)


def one_at_a_time(action: _Action) -> _Action:
    """Run an action under its person's lock. Every action that stores a person or erases one needs it."""
    _ONE_AT_A_TIME.add(action)
    return action


def on_a_result(action: _Action) -> _Action:
    """Mark a result's button. It stands just above the next game's pool, where the mover may hit it."""
    _ON_RESULTS.add(action)
    return action


async def perform(request: Request, action: Callable[[Request, *Ts], Awaitable[None]], *given: *Ts) -> None:
    """Run an action, and turn whatever goes wrong in it into a private sentence."""
    try:
        if request.app.services.shutting_down:
            raise Refused(RequestRefusal.RESTARTING)
        if action in _ON_RESULTS and _is_aimed_at_the_pool(request):
            raise Refused(MisTap.ALREADY_PLAYING)
        if cost := _COSTS.get(action, 1):
            request.throttle(cost)
        async with request.app.locks.named(request.user_id) if action in _ONE_AT_A_TIME else nullcontext():
            await action(request, *given)
    except Refused as refused:
        if _is_mis_tap(request, refused.reason):
            await request.reply.say_nothing()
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


def _is_aimed_at_the_pool(request: Request) -> bool:
    table = request.app.tables.in_channel(request.venue.channel_id)
    if table is None or request.reply.message_id is None or request.on_ephemeral_message:
        return False
    return table.is_moving(request.user_id)


def _is_mis_tap(request: Request, reason: Enum) -> bool:
    """Say whether this is a player's mis-tap, which gets no answer since a message would move the pool."""
    if isinstance(reason, MisTap) or (isinstance(reason, Refusal) and reason not in answers.RULES_REFUSALS):
        return True
    table, clicked = request.app.tables.in_channel(request.venue.channel_id), request.reply.message_id
    if table is None or clicked is None or request.user_id not in table.state.taking_part:
        return False
    if reason is RequestRefusal.TOO_FAST:
        return request.app.display.of(table).kind_of(clicked) is MessageKind.PANEL
    too_late = reason in (RequestRefusal.OLD_COPY, TableRefusal.ALREADY_BEGUN)
    return too_late and table.state.phase is not Phase.LOBBY and not request.on_ephemeral_message
