"""Bringing a table back into sight, leaving it and stopping it."""

from bot.actions.access import unlimited
from bot.actions.finding import click_at_table, open_table, require_usable_channel, table_here
from bot.actions.request import Request
from bot.screens import answers
from bot.screens.parts import Screen, custom_id, text
from bot.table import ending


async def repost(request: Request) -> None:
    table = table_here(request)
    require_usable_channel(request, paused=table.state.paused)
    request.app.messages(table).repost()
    await request.say(request.t("Here is the table again, at the bottom of the channel."))


@unlimited
async def leave_lobby(request: Request, game_id: int) -> None:
    await click_at_table(request, game_id, lambda change: ending.leave(change, request.user_id))


@unlimited
async def leave(request: Request) -> None:
    await table_here(request).change(lambda change: ending.leave(change, request.user_id))
    await request.say(request.t("You have left this game."))


@unlimited
async def ask_to_stop(request: Request) -> None:
    table, t = table_here(request), request.t
    ending.stop(table.draft(), request.user_id, moderator=request.moderator)
    question = t("Stop this game for everyone? There will be no result.")
    await request.reply.tell(
        answers.confirmation(question, t("Stop the game"), custom_id(table.state.id, "stop"), t)
    )


@unlimited
async def stop(request: Request, game_id: int) -> None:
    table = open_table(request, game_id)
    await table.change(lambda change: ending.stop(change, request.user_id, moderator=request.moderator))
    await request.reply.update(Screen([text(request.t("This game was stopped."))]))
