"""A server's settings: its defaults for new games, and its morning post."""

from dataclasses import dataclass

from bot.daily.state import REST_AFTER_DAYS
from bot.locales import Voice, voice
from bot.locales.languages import own_name
from bot.locales.option_names import option_names
from bot.screens import buttons, words
from bot.screens.parts import Screen, button, row, stacked, text
from bot.table.options import Choices, Options


@dataclass(frozen=True, slots=True)
class MorningPost:
    channel_id: int
    next_at: int  # a time of day
    rests: bool
    refused: bool


@dataclass(frozen=True, slots=True)
class ServerSettings:
    defaults: Choices
    morning_post: MorningPost | None


def settings_screen(now: ServerSettings, before: ServerSettings | None, t: Voice) -> Screen:
    """Show a server's settings. With `before`, they have just been saved, and changes are marked."""
    lines, heading = _lines(now, t), t("This server's settings")
    if before:
        changed = [line for line in lines if line not in _lines(before, t)]
        lines = [f"{line} ← {t('changed')}" if line in changed else line for line in lines]
        heading = "✅ " + (t("Saved.") if changed else t("Saved, though nothing has changed."))
    advice = t("Give this command options to change them. Options given to `/pstro start` win.")
    way_out = row(button(buttons.MORNING_OFF(), t("Turn off the morning post")))
    body = text(f"### {heading}", *lines, f"-# {_about_post(now.morning_post, t)}", f"-# {advice}")
    return stacked(body, *[way_out] * bool(now.morning_post))


def _about_post(post: MorningPost | None, t: Voice) -> str:
    if post is None:
        return t(
            "Set `{option}` for one silent message a day, with the daily deal's best and a Play button.",
            option=option_names(t)["daily_channel"],
        )
    if post.refused:
        return "⚠️ " + t("Discord did not let me make the last post. Check my permissions there.")
    if post.rests:
        return t("It rests after {days} days with no player, until someone plays.", days=REST_AFTER_DAYS)
    return t("It is silent. The next one comes soon after {time}.", time=f"<t:{post.next_at}:f>")


def _lines(shown: ServerSettings, t: Voice) -> list[str]:
    chosen, post = shown.defaults, shown.morning_post
    options, switch = chosen.over(Options()), {True: t("on"), False: t("off")}
    starters = t("that of whoever starts the game")
    language = own_name(voice(chosen.language).language) if chosen.language else starters
    return [
        t("Variant: **{variant}**", variant=t(words.VARIANT_NAMES[options.variant])),
        t("Hourglass: **{duration}**", duration=t.duration(options.hourglass, "second")),
        t("Turn timer: **{duration}**", duration=t.duration(options.turn_timer, "second")),
        t("Language: **{language}**", language=language),
        t("A thread for each game: **{setting}**", setting=switch[options.thread]),
        t("Coordinates: **{setting}**", setting=switch[options.coordinates]),
        t("Morning post: **{setting}**", setting=f"<#{post.channel_id}>" if post else switch[False]),
    ]
