"""Showing a game's messages in the response to a click, which is the fastest way and costs no budget."""

import asyncio

from bot.delivery.courier import Courier
from bot.delivery.ledger import Post
from bot.delivery.reply import Reply
from bot.screens.spots import Kind, Spot
from bot.table.state import Language
from bot.table.table import StoreFailed

BUSY_SECONDS = 0.7  # how long a click waits for an earlier write to its message


async def redraw_clicked(courier: Courier, reply: Reply) -> None:
    spot = courier.ledger.spot_of(reply.message_id)
    if spot is None:
        await reply.acknowledge()
        return
    post = courier.ledger.posts[spot]
    holding = await _hold(post)
    try:
        plan = courier.plan()
        if holding and courier.ledger.posts.get(spot) is post and plan.wants(spot):
            screen, wanted = plan.draw(spot)
            post.shows = None
            if await reply.update(screen):
                post.shows = wanted
        else:
            await reply.acknowledge()
        if not reply.lost:
            post.adopt(reply.token, reply.created)
            courier.overtake(spot)
    finally:
        if holding:
            post.lock.release()
        courier.refresh()


async def introduce(courier: Courier, spot: Spot, reply: Reply, reader: Language | None = None) -> bool:
    """Make the response the spot's new message: a private one, if it has a reader.

    False means that nothing was sent, and the interaction is still to be answered.
    """
    if not reply.reserve():
        courier.refresh()
        return False
    channel_id = None if reader else courier.table.state.channel_id
    post = Post(channel_id, holds_card=spot.kind is Kind.CARD, language=reader)
    post.adopt(reply.token, reply.created)
    try:
        async with post.lock:
            courier.put(spot, post)
            try:
                await courier.record()  # after a crash, the token is the only way to find this message
            except StoreFailed:
                if post.holds_card:
                    courier.ledger.drop(post)
                    return False
            plan = courier.plan()
            if not plan.wants(spot):
                courier.ledger.drop(post)
                return False
            screen, wanted = plan.draw(spot)
            post.message_id = await reply.post(screen, private=reader is not None)
            post.shows = wanted if post.message_id else None
            if reply.lost:
                post.forget_token()
            return True
    finally:
        courier.refresh()


def take_over_board(courier: Courier, seat: int, reply: Reply, reader: Language) -> None:
    """An older private board has been clicked, so that is the one to keep current."""
    if courier.ledger.spot_of(reply.message_id) is None:
        courier.put(Spot(Kind.BOARD, seat), Post(message_id=reply.message_id, language=reader))


def is_old_copy(courier: Courier, message_id: int) -> bool:
    """Whether a table message has been replaced. A stray one, which no ledger knew, is then deleted."""
    spot = courier.ledger.spot_of(message_id)
    if spot is None:
        if courier.plan().unposted():
            return False  # it may be the one whose id is still on its way
        courier.ledger.discard(Post(courier.table.state.channel_id, message_id))
        courier.refresh()
    return spot is None or spot.kind is Kind.OLD


async def _hold(post: Post) -> bool:
    if not post.lock.locked():
        return await post.lock.acquire()
    try:
        async with asyncio.timeout(BUSY_SECONDS):
            return await post.lock.acquire()
    except TimeoutError:
        return False
