"""/pstro check: the rehearsal, for a host with no terminal."""

from bot.actions.finding import require_bot_in_server
from bot.actions.request import RefusedWithText, Request
from bot.delivery.crowding import Want
from bot.game.moves import Refused
from bot.rehearsal.steps import OutOfReach, Rehearsal
from bot.rehearsal.verdicts import Verdict
from bot.screens.answers import RequestRefusal
from bot.screens.parts import stacked, text

THROTTLE_COST = 6  # a server gets three in a row, and then one every 12 s

_MARKS = {Verdict.PASSED: "✅", Verdict.REFUSED: "❌", Verdict.SKIPPED: "➖"}


async def rehearse(request: Request) -> None:
    app, t, venue = request.app, request.t, request.require_manager()
    require_bot_in_server(request)
    request.refuse_if_busy(Want.NEW_GAME)
    running = app.locks.named(("rehearsal", venue.guild_id))
    if running.locked() or not app.throttle.allows(venue.guild_id, THROTTLE_COST):
        raise Refused(RequestRefusal.JUST_CHECKED)
    rehearsal = Rehearsal(
        app.delivery.api, app.delivery.pacer, venue.channel_id, request.language, app.settings.art
    )
    outcomes = []
    async with running:
        try:
            async for outcome in rehearsal.run(app.clock.time_of_day()):
                outcomes.append(outcome)
                if app.services.shutting_down:  # between steps, nothing is left standing
                    raise Refused(RequestRefusal.RESTARTING)
        except OutOfReach as why:
            raise RefusedWithText(str(why)) from None
    heading = t("Discord took everything. You are ready to play here.")
    if any(outcome.verdict is Verdict.REFUSED for outcome in outcomes):
        heading = t("Discord refused something. Mend it, and check again.")
    lines = (f"{_MARKS[verdict]} **{step}**: {detail}" for step, verdict, detail in outcomes)
    await request.reply.tell(stacked(text(f"### {heading}", *lines)))
