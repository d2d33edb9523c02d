"""Every button. Buttons hold no state: a click is routed by its custom_id, `pstro:<game>:<verb>[:…]`."""

import re
from collections.abc import Callable

import discord
from discord.ext import commands

from bot.computer.memory import Level
from bot.delivery import responses
from bot.game import moves
from bot.game.moves import Move, Refusal, Refused
from bot.game.pieces import Token
from bot.screens import rulebook
from bot.screens.answers import RequestRefusal
from bot.screens.spots import Kind, Spot
from bot.table.table import Action, Table
from cogs import records, tables
from cogs.request import Request, answer

_CUSTOM_ID = re.compile(r"pstro:([0-9]{1,18}):([a-z]+)((?::[a-z]+|:[0-9]{1,9})*)")

Words = list[int | str]


class Clicks(commands.Cog):
    @commands.Cog.listener()
    async def on_interaction(self, interaction: discord.Interaction) -> None:
        if interaction.type is discord.InteractionType.component:
            await answer(interaction, _route)


async def _route(request: Request) -> None:
    data = request.interaction.data
    parsed = _CUSTOM_ID.fullmatch(str(data.get("custom_id"))) if data else None
    if parsed is None:
        raise Refused(RequestRefusal.UNKNOWN_BUTTON)
    game_id = int(parsed[1])
    words: Words = [parsed[2], *(int(word) if word.isdigit() else word for word in parsed[3].split(":")[1:])]
    match words:
        case ["rules", int(page)] if page < rulebook.PAGES:
            request.throttle()
            await request.reply.tell(rulebook.page(page, request.t))
        case ["privacy"]:
            await request.reply.tell(rulebook.privacy(request.app.settings.privacy_url, request.t))
        case ["leaderboard", int(page)]:
            await request.reply.update(await records.leaderboard_page(request, page))
        case ["forget"]:
            await records.forget(request)
        case ["review"]:
            await records.review(request, game_id)
        case ["rematch"]:
            await tables.rematch(request, game_id)
        case ["stop"]:
            await tables.stop(request, _table(request, game_id))
        case ["card" | "board" as verb]:
            await _show_privately(request, await _running_table(request, game_id), Kind(verb))
        case ["field", int(field)]:
            await _fill_field(request, await _running_table(request, game_id), field)
        case _:
            action = _action(request, words)
            await _act_at_table(request, await _running_table(request, game_id), action)


def _action(request: Request, words: Words) -> Action:
    user = request.user_id

    def turn(move: Callable[[int], Move], stamp: int | None = None) -> Action:
        return lambda change: change.take_turn(user, move, stamp)

    match words:
        case ["flip", int(slot)]:
            return turn(lambda seat: moves.Flip(seat, slot))
        case ["place", int(stamp), int(field)]:
            return turn(lambda seat: moves.Place(seat, field), stamp)
        case ["declare", int(stamp), str(colour)] if colour in list(Token):
            return turn(lambda seat: moves.Declare(seat, Token(colour)), stamp)
        case ["exchange", int(stamp)]:
            return turn(moves.Exchange, stamp)
        case ["keep", int(stamp)]:
            return turn(moves.Keep, stamp)
        case ["pass", int(stamp)]:
            return turn(moves.Pass, stamp)
        case ["ready"]:
            return lambda change: change.ready(user)
        case ["join"]:
            request.throttle()
            return lambda change: change.join(user, request.language)
        case ["leave"]:
            return lambda change: change.leave(user)
        case ["begin"]:
            return lambda change: change.begin(user)
        case ["computer", str(level)] if level in list(Level):
            request.throttle()
            return lambda change: change.add_computer(user, Level(level))
        case ["dismiss"]:
            return lambda change: change.remove_computer(user)
    raise Refused(RequestRefusal.UNKNOWN_BUTTON)


def _table(request: Request, game_id: int) -> Table:
    table = request.app.hall.get(game_id)
    if table is None or not (request.in_dm or table.state.channel_id == request.channel_id):
        raise Refused(Refusal.GAME_OVER)
    if table.state.over:
        if request.app.throttle.allows(request.user_id):
            request.app.courier(table).try_again()  # its result may be waiting for a permission
        raise Refused(Refusal.GAME_OVER)
    return table


async def _running_table(request: Request, game_id: int) -> Table:
    table = _table(request, game_id)
    if table.state.paused:
        await tables.resume(request, table)
        raise Refused(RequestRefusal.WAS_PAUSED)  # what was clicked may be out of date
    return table


async def _act_at_table(request: Request, table: Table, action: Action) -> None:
    courier = request.app.courier(table)
    if request.in_dm or request.reply.message_id is None:
        raise Refused(RequestRefusal.UNKNOWN_BUTTON)
    if responses.is_old_copy(courier, request.reply.message_id):
        action(table.draft())  # this may know a more telling reason
        raise Refused(RequestRefusal.OLD_COPY)
    await table.change(action)
    await responses.redraw_clicked(courier, request.reply)


async def _fill_field(request: Request, table: Table, field: int) -> None:
    courier, seat = request.app.courier(table), table.draft().seat(request.user_id)
    await table.change(lambda change: change.fill_field(request.user_id, field))
    if not request.in_dm:
        responses.take_over_board(courier, seat, request.reply, request.language)
    await responses.redraw_clicked(courier, request.reply)


async def _show_privately(request: Request, table: Table, kind: Kind) -> None:
    def seat() -> int:
        draft = table.draft()
        if kind is Kind.CARD:
            return draft.studying_seat(request.user_id)
        if draft.state.cards_visible(draft.now):
            raise Refused(Refusal.STILL_STUDYING)
        return draft.seat(request.user_id)

    spot = Spot(kind, seat())
    request.throttle()
    if not await responses.introduce(request.app.courier(table), spot, request.reply, request.language):
        seat()  # the hourglass may have ended meanwhile
        raise Refused(RequestRefusal.TRY_AGAIN)
