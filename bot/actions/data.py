"""Erasing a person."""

from bot.actions.gate import one_at_a_time
from bot.actions.request import Request
from bot.app.wiring import App
from bot.engine.store import StoreFailed
from bot.night import people
from bot.screens import buttons
from bot.storage.erasure import table_without
from bot.table import ending
from bot.table.table import Table


async def ask_to_forget(request: Request) -> None:
    t = request.t
    question = t(
        "Erase your stats and ratings on **every** server, and take you off every list and out of any game "
        "that you are in? This cannot be undone."
    )
    await request.ask(question, t("Forget me"), buttons.FORGET())


@one_at_a_time
async def forget(request: Request) -> None:
    """Take a person out of all that is running, and then erase them from the database."""
    app, user_id, t = request.app, request.user_id, request.t
    await _forget_in_memory(app, user_id)
    wiped = await app.eraser.forget(user_id)
    if await _forget_in_memory(app, user_id):  # meanwhile, a rival's rematch has copied their wins
        wiped = await app.eraser.forget(user_id)
    outcome = t("Done. I have nothing stored about you now.")
    if not wiped:
        outcome = t(
            "Done, except for traces in a file that is in use just now. They go as soon as it is free."
        )
    if await app.daily.has_tried(user_id, app.days.today):
        outcome += " " + t("Only a coded mark that today's try is used stays until the day is over.")
    await request.conclude(outcome)


async def _forget_in_memory(app: App, user_id: int) -> bool:
    """Erase a person from the running nights and games, and say whether any game on a server named them."""
    for night in app.nights:  # first, so that none seats them at a new table
        if user_id in night.state.user_ids:
            async with night.change() as draft:
                draft.state = people.without(draft.state, user_id)
    tables = [table for table in app.tables if user_id in table.state.user_ids]
    for table in tables:
        await forget_at(app, table, user_id)
    return any(not table.state.venue.in_dm for table in tables)


async def forget_at(app: App, table: Table, user_id: int) -> None:
    """Take a person out of one game, and erase them from it. The eraser deletes a game in their DM whole."""
    async with table.change() as draft:  # a change of its own, so that a result it causes is rated truly
        if not draft.state.over and user_id in draft.state.taking_part:
            ending.leave(draft, user_id)
    if not table.state.venue.in_dm:
        async with table.change() as draft:
            draft.state = table_without(draft.state, user_id)
        if not await app.display.of(table).save():
            raise StoreFailed("a ledger may still hold the id of their DM")
