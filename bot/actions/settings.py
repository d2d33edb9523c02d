"""A server's settings: its defaults for new games, and its morning post."""

from bot.actions.finding import require_bot_in_server
from bot.actions.request import RefusedWithText, Request
from bot.daily import state as edits
from bot.daily.morning import morning_of
from bot.engine.venue import ServerChannel
from bot.screens import answers
from bot.screens.settings import MorningPost, ServerSettings, settings_screen
from bot.table.options import Choices


async def settings(request: Request, given: Choices, reset: bool, daily_channel: int | None = None) -> None:
    """Show the server's settings, after saving any that are given."""
    guild_id = request.require_manager().guild_id
    if daily_channel:
        _require_rights_to_post(request, daily_channel)
    async with request.app.locks.named(("settings", guild_id)):
        before = await _read(request) if given != Choices() or reset or daily_channel else None
        if given != Choices() or reset:
            await request.app.defaults.change(guild_id, given, reset=reset)
        if daily_channel:
            await _turn_on(request, ServerChannel(guild_id, daily_channel))
        elif reset:
            await _turn_off(request)
        now = await _read(request)
    await request.reply.tell(settings_screen(now, before, request.t))


async def turn_off_morning_post(request: Request) -> None:
    async with request.app.locks.named(("settings", request.require_manager().guild_id)):
        before = await _read(request)
        await _turn_off(request)
        now = await _read(request)
    await request.reply.replace_or_tell(settings_screen(now, before, request.t))


def _require_rights_to_post(request: Request, channel_id: int) -> None:
    require_bot_in_server(request)
    if missing := request.missing_to_post_in(channel_id):
        raise RefusedWithText(answers.cannot_post_in(channel_id, missing, request.t))


async def _turn_on(request: Request, channel: ServerChannel) -> None:
    app = request.app
    if morning := morning_of(app.mornings, channel.guild_id):
        async with morning.change() as draft:
            if not (draft.state.off or morning.report.gone):
                edits.choose_channel(draft, channel, request.language, app.days.last_closed)
                return
            edits.turn_off(draft)
    await app.mornings.open(edits.new_morning(channel, request.language, app.days.last_closed))


async def _turn_off(request: Request) -> None:
    if morning := morning_of(request.app.mornings, request.venue.guild_id):
        async with morning.change() as draft:
            edits.turn_off(draft)


async def _read(request: Request) -> ServerSettings:
    app, guild_id = request.app, request.venue.guild_id
    post = None
    if morning := morning_of(app.mornings, guild_id):
        state, day = morning.state, morning.day
        rests = state.rests(day, await app.lists.last_played(guild_id))
        post = MorningPost(state.channel.channel_id, app.days.calendar.closes_at(day), rests, state.refused)
    return ServerSettings(await app.defaults.get(guild_id), post)
