"""Requests that belong to no game's messages. Each raises `Failure`."""

from bot.delivery.pacer import Priority
from bot.delivery.payload import prepare
from bot.delivery.services import DeliveryServices
from bot.screens.parts import Screen
from bot.table.setup import Venue


async def dm_of(services: DeliveryServices, user_id: int, asked_in: Venue) -> Venue:
    """It sends the person nothing."""
    known = await services.dm_channels.get(user_id)
    channel_id = asked_in.channel_id if asked_in.in_dm else known
    if channel_id is None:
        with await services.pacer.take(Priority.TABLE) as permit:
            channel_id = await services.api.open_dm(user_id, permit.give_back)
    if channel_id != known:
        await services.dm_channels.remember(user_id, channel_id)
    return Venue(0, channel_id)


async def post_once(services: DeliveryServices, channel_id: int, screen: Screen, nonce: str) -> None:
    payload = await prepare(screen, new=True, nonce=nonce, enforce_nonce=True)
    with await services.pacer.take(Priority.TABLE) as permit:
        await services.api.post(channel_id, payload, permit.give_back)
