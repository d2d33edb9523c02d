"""Requests that belong to no game's messages. Each raises `Failure`."""

from bot.delivery.payload import prepare
from bot.delivery.priority import Priority
from bot.delivery.services import DeliveryServices
from bot.engine.venue import ServerChannel
from bot.screens.parts import Screen


async def post_once(services: DeliveryServices, channel_id: int, screen: Screen, nonce: str) -> None:
    """Post a message that is never edited. Discord drops a repeat with the same nonce."""
    payload = await prepare(screen, new=True, nonce=nonce, enforce_nonce=True)
    with await services.pacer.take(Priority.OTHER) as permit:
        await services.api.post(channel_id, payload, permit.give_back)


async def open_thread(
    services: DeliveryServices, parent: ServerChannel, name: str, *, maybe_made: bool = False
) -> ServerChannel:
    """Start a public thread. Threads have no nonce, so one that may have been made is looked for by name."""
    if maybe_made:
        with await services.pacer.take(Priority.TABLE) as permit:
            made = await services.api.own_threads(parent.guild_id, parent.channel_id, permit.give_back)
        if name in made:
            return ServerChannel(parent.guild_id, made[name])
    announcements = services.api.is_for_announcements(parent.channel_id)
    with await services.pacer.take(Priority.TABLE) as permit:
        thread_id = await services.api.start_thread(parent.channel_id, name, announcements, permit.give_back)
    return ServerChannel(parent.guild_id, thread_id)
