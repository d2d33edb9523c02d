"""What outlasts a game: reviews, stats, the leaderboard, a server's defaults, and being forgotten."""

from typing import Any

from bot.game.moves import Refused
from bot.screens import answers, records, result
from bot.screens.answers import RequestRefusal
from bot.screens.parts import Screen, custom_id, text
from bot.table.change import Change
from bot.table.state import Options
from cogs.request import Request
from cogs.tables import finished_game


async def review(request: Request, game_id: int) -> None:
    request.throttle()
    state = await finished_game(request, game_id)
    seat = state.seat_of(request.user_id)
    if seat is None or state.game is None:
        raise Refused(RequestRefusal.DID_NOT_PLAY)
    reviews = await request.app.games.review(state)
    await request.reply.tell(result.review(state.game, seat, reviews[seat], request.t))


async def stats(request: Request, user_id: int) -> None:
    request.throttle()
    found = await request.app.results.stats(request.guild_id, user_id)
    await request.reply.tell(records.stats(user_id, found, request.t))


async def leaderboard(request: Request) -> None:
    await request.reply.tell(await leaderboard_page(request, 0))


async def leaderboard_page(request: Request, page: int) -> Screen:
    request.throttle()
    board = await request.app.results.leaderboard(request.guild_id, request.user_id, page)
    return records.leaderboard(board, request.t)


async def settings(request: Request, given: dict[str, Any], *, reset: bool) -> None:
    guild_id, permissions = request.guild_id, request.interaction.permissions
    if not (permissions.manage_guild or permissions.administrator):
        raise Refused(RequestRefusal.MANAGERS_ONLY)
    if given or reset:
        await request.app.defaults.change(guild_id, given, reset=reset)
    chosen = await request.app.defaults.get(guild_id)
    await request.reply.tell(records.defaults(Options(**chosen), "language" in chosen, request.t))


async def ask_to_forget(request: Request) -> None:
    t = request.t
    question = t(
        "Erase your stats and ratings on **every** server, and take you out of any game that you are in? "
        "This cannot be undone."
    )
    await request.reply.tell(answers.confirmation(question, t("Forget me"), custom_id(0, "forget"), t))


async def forget(request: Request) -> None:
    user_id = request.user_id

    def leave_if_in(change: Change) -> None:
        if not change.state.over and change.state.seat_of(user_id) in change.state.people:
            change.leave(user_id)

    request.throttle()
    for table in request.app.hall:
        if table.state.seat_of(user_id) is not None:
            await table.change(leave_if_in)  # on its own, so that a result it causes is rated truly
            await table.change(lambda change: change.forget(user_id))
    await request.app.eraser.forget(user_id)
    await request.reply.update(Screen([text(request.t("Done. I have nothing stored about you now."))]))
