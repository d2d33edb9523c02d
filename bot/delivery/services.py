"""What the delivery of all games and nights shares."""

from bot.clock import Clock, Tasks
from bot.delivery.api import Api
from bot.delivery.crowding import Crowding
from bot.delivery.dms import DmChannels, Dms
from bot.delivery.failures import Cause, Failure
from bot.delivery.pacer import Pacer
from bot.delivery.turnstile import Turnstile
from bot.engine.presence import Presence
from bot.locks import NamedLocks

TOKEN_CALLS_AT_ONCE = 200  # each takes a connection, and after a crash every table wants some


class DeliveryServices:
    def __init__(self, api: Api, clock: Clock, tasks: Tasks, presence: Presence, dms: DmChannels) -> None:
        self.api, self.clock, self.tasks, self.presence = api, clock, tasks, presence
        self.pacer, self.locks = Pacer(clock), NamedLocks()
        self.dms = Dms(api, self.pacer, self.locks, clock, tasks, dms)
        self.token_calls = Turnstile(clock, TOKEN_CALLS_AT_ONCE)
        self.crowding = Crowding(clock, self.token_calls.line, (self.pacer.line, self.dms.line))

    def cause_of(self, failure: Failure, guild_id: int) -> Cause:
        """Give a failure's cause. While a server is unavailable, whatever Discord refuses is an outage."""
        return Cause.OUTAGE if self.presence.guild_is_down(guild_id) else failure.cause
