"""/pstro rules, and its page on what is stored."""

from bot.actions.request import Request
from bot.game.moves import Refused
from bot.screens import rulebook
from bot.screens.answers import RequestRefusal


async def rules(request: Request, page: int = 0) -> None:
    if page >= rulebook.PAGES:
        raise Refused(RequestRefusal.UNKNOWN_BUTTON)
    await request.reply.replace_or_tell(rulebook.page(page, request.t))


async def privacy(request: Request) -> None:
    await request.reply.replace_or_tell(rulebook.privacy(request.app.settings.privacy_url, request.t))
