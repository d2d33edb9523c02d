"""What is stored at someone's wish, or erased at it."""

from bot.actions.gate import managers_only
from bot.actions.request import Request
from bot.night import people
from bot.screens import answers, defaults
from bot.screens.parts import custom_id
from bot.table import ending
from bot.table.change import Change
from bot.table.setup import Choices


@managers_only
async def settings(request: Request, given: Choices, reset: bool) -> None:
    store, guild_id, before = request.app.defaults, request.venue.guild_id, None
    if given != Choices() or reset:
        before = await store.get(guild_id)
        await store.change(guild_id, given, reset=reset)
    await request.reply.tell(defaults.defaults(await store.get(guild_id), before, request.t))


async def ask_to_forget(request: Request) -> None:
    t = request.t
    question = t(
        "Erase your stats and ratings on **every** server, and take you out of any game that you are in? "
        "This cannot be undone."
    )
    await request.reply.tell(answers.confirmation(question, t("Forget me"), custom_id(0, "forget"), t))


async def forget(request: Request, _game_id: int) -> None:
    user_id = request.user_id

    def leave_if_in(change: Change) -> None:
        if not change.state.over and change.state.seat_of(user_id) in change.state.people:
            ending.leave(change, user_id)

    def erase(change: Change) -> None:
        change.state = ending.without(change.state, user_id)

    for night in request.app.nights:  # first, so that none seats them at a new table
        if night.state.member(user_id):
            await night.change(lambda state: people.without(state, user_id))
    for table in request.app.tables:
        if user_id in table.state.user_ids:
            await table.change(leave_if_in)  # on its own, so that a result it causes is rated truly
            await table.change(erase)
    outcome = request.t("Done. I have nothing stored about you now.")
    if not await request.app.eraser.forget(user_id):
        outcome = request.t(
            "Done, except for traces in a file that is in use just now. They go as soon as it is free."
        )
    if await request.app.daily.has_tried(user_id, request.app.clock.today()):
        outcome += " " + request.t("Only a coded mark that today's try is used stays until the day is over.")
    await request.conclude(outcome)
