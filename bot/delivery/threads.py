"""A public thread for a table."""

from bot.delivery.pacer import Priority
from bot.delivery.services import DeliveryServices
from bot.table.setup import Venue


async def open_thread(
    services: DeliveryServices, parent: Venue, name: str, *, maybe_made: bool = False
) -> Venue:
    """Raises `Failure`. Discord has no nonce for this, so after an unsure attempt the name is looked for."""
    if maybe_made:
        with await services.pacer.take(Priority.TABLE) as permit:
            made = await services.api.own_threads(parent.guild_id, parent.channel_id, permit.give_back)
        if name in made:
            return Venue(parent.guild_id, made[name])
    with await services.pacer.take(Priority.TABLE) as permit:
        return Venue(
            parent.guild_id, await services.api.start_thread(parent.channel_id, name, permit.give_back)
        )
