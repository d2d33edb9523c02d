"""A server's defaults for new games."""

from bot.locales import Voice
from bot.screens import words
from bot.screens.parts import Screen, stacked, text
from bot.table.options import Choices, Options


def defaults(now: Choices, before: Choices | None, t: Voice) -> Screen:
    """Show a server's defaults. With `before`, they have just been saved, and changes are marked."""
    lines = _lines(now, t)
    advice = t("Give this command options to change them. Options given to `/pstro start` win.")
    if before is None:
        return stacked(text("### " + t("New games on this server"), *lines, f"-# {advice}"))
    changed = [line for line in lines if line not in _lines(before, t)]
    marked = (f"{line} ← {t('changed')}" if line in changed else line for line in lines)
    heading = t("Saved.") if changed else t("Saved, though nothing has changed.")
    return stacked(text(f"### ✅ {heading}", *marked, f"-# {advice}"))


def _lines(chosen: Choices, t: Voice) -> list[str]:
    options, switch = chosen.over(Options()), {True: t("on"), False: t("off")}
    starters = t("that of whoever starts the game")
    language = words.LANGUAGE_NAMES[chosen.language] if chosen.language else starters
    return [
        t("Variant: **{variant}**", variant=t(words.VARIANT_NAMES[options.variant])),
        t("Hourglass: **{duration}**", duration=words.seconds(options.hourglass, t)),
        t("Turn timer: **{duration}**", duration=words.seconds(options.turn_timer, t)),
        t("Language: **{language}**", language=language),
        t("A thread for each game: **{setting}**", setting=switch[options.thread]),
        t("Coordinates: **{setting}**", setting=switch[options.coordinates]),
    ]
