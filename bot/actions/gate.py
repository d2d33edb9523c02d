"""The gate that every command and click passes: who may ask, where, and how often.

An action is open to anyone and rate limited, unless it is marked otherwise. What a seat may do in its
game is judged by the table, under its lock.
"""

import logging
from collections.abc import Awaitable, Callable
from enum import Enum
from typing import Any, TypeVar

from bot.actions.request import Request
from bot.game.moves import Refusal, Refused
from bot.screens import answers
from bot.screens.answers import RequestRefusal
from bot.table.refusals import TableRefusal
from bot.table.store import StoreFailed

log = logging.getLogger(__name__)

Action = Callable[..., Awaitable[None]]
_A = TypeVar("_A", bound=Action)

_UNLIMITED: set[Action] = set()
_SHARES: dict[Action, float] = {}  # of an ordinary action's cost
_SERVERS_ONLY: set[Action] = set()
_MANAGERS_ONLY: set[Action] = set()

# Each answer is a message under the pool, which pushes it up. These are not worth that twice.
_MIS_TAPS = {
    *(Refusal.NOT_YOUR_TURN, Refusal.REVEALING, Refusal.TOKEN_IN_HAND, Refusal.NAME_A_COLOUR),
    *(Refusal.SLOT_EMPTY, Refusal.ALREADY_PICKED, Refusal.NEEDS_FACE_DOWN, Refusal.FIELD_TAKEN),
    *(TableRefusal.STALE, TableRefusal.NOT_AWAY),
}


class Declined(Exception):
    """Like `Refused`, for a reason that takes more than a fixed sentence."""

    def __init__(self, sentence: str) -> None:
        self.sentence = sentence


def unlimited(action: _A) -> _A:
    """For moves, and for whatever else the game itself lets happen only so often."""
    _UNLIMITED.add(action)
    return action


def light(action: _A) -> _A:
    """For what a person does many times in a row, as fast as they can tap."""
    _SHARES[action] = 1 / 8
    return action


def servers_only(action: _A) -> _A:
    _SERVERS_ONLY.add(action)
    return action


def managers_only(action: _A) -> _A:
    _MANAGERS_ONLY.add(action)
    return servers_only(action)


async def perform(request: Request, action: Action, *arguments: Any) -> None:
    """Whatever goes wrong in the action becomes a private sentence."""
    try:
        _admit(request, action)
        await action(request, *arguments)
    except Refused as refused:
        if _has_been_told(request, refused.reason):
            await request.reply.acknowledge()
        else:
            await request.reply.tell(answers.refusal(refused.reason, request.t))
    except Declined as declined:
        await request.say(declined.sentence)
    except StoreFailed as failure:
        log.error("the database failed: %s", failure)
        await request.reply.tell(answers.refusal(TableRefusal.NOT_SAVED, request.t))
    except Exception:
        log.exception("an interaction failed in channel %d", request.venue.channel_id)
        await request.reply.tell(answers.refusal(RequestRefusal.BROKEN, request.t))


@unlimited
async def refuse(request: Request, reason: RequestRefusal) -> None:
    raise Refused(reason)


def _admit(request: Request, action: Action) -> None:
    if request.app.closing:
        raise Refused(RequestRefusal.RESTARTING)
    if action in _SERVERS_ONLY and request.venue.in_dm:
        raise Refused(RequestRefusal.SERVERS_ONLY)
    if action in _MANAGERS_ONLY and not request.manager:
        raise Refused(RequestRefusal.MANAGERS_ONLY)
    if action not in _UNLIMITED and not request.app.throttle.allows(request.user_id, _SHARES.get(action, 1)):
        raise Refused(RequestRefusal.TOO_FAST)


def _has_been_told(request: Request, reason: Enum) -> bool:
    table = request.app.tables.in_channel(request.venue.channel_id)
    if reason not in _MIS_TAPS or table is None or table.state.seat_of(request.user_id) is None:
        return False
    told = (request.user_id, reason) in table.explained
    table.explained.add((request.user_id, reason))
    return told and request.reply.message_id is not None
