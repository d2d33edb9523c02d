"""An announced night's messages: its invitation, and the call to its lobby."""

from bot.locales import Voice
from bot.night.state import Announcement, EarlyEnd, NightState
from bot.screens import buttons, lobby, night_ranking, words
from bot.screens.parts import Screen, Style, button, row, stacked, text


def when(announcement: Announcement) -> str:
    """Write its day and time so that Discord shows them in each reader's own zone."""
    return f"<t:{announcement.starts_at}:F>"


def length(state: NightState, t: Voice) -> str:
    return t.plural(
        "{n} round for 2–24 people, at tables of up to four.",
        "{n} rounds for 2–24 people, at tables of up to four.",
        state.length,
    )


def invitation(state: NightState, announcement: Announcement, t: Voice) -> Screen:
    opens = t("It opens here {when}.", when=f"<t:{announcement.starts_at}:R>")
    if announcement.queued:
        opens = t("It opens as soon as the other game night here has ended.")
    if announcement.host_id:
        opens = t("{player} invites you!", player=words.mention(announcement.host_id)) + f" {opens}"
    asked = t.plural(
        "🔔 {n} person wants a reminder.", "🔔 {n} people want a reminder.", len(announcement.to_call)
    )
    how = t("**Remind me**: I mention you when it opens. A second press undoes that.")
    return stacked(
        text(f"## {night_ranking.title(t)}", f"📅 **{when(announcement)}**", opens),
        text(length(state, t), lobby.terms(state.options, t)),
        text(asked if announcement.to_call else "", f"-# {how}"),
        row(
            button(buttons.NIGHT_REMIND(state.id), t("Remind me"), "🔔", Style.MAIN),
            button(buttons.NIGHT_CANCEL(state.id), t("Cancel the night")),
        ),
        notifies=True,
    )


def call(user_ids: tuple[int, ...], t: Voice) -> Screen:
    """Call those who asked to be reminded. It names nobody else, since everyone named is pinged."""
    sentence = t("🔔 Your Pstro! night is open. Press **Join** to play.")
    return Screen(plain=f"{sentence} {' '.join(map(words.mention, user_ids))}", notifies=True)


def never_opened(state: NightState, announcement: Announcement, t: Voice) -> Screen:
    why = night_ranking.why_it_ended(state, t)
    if state.early_end is EarlyEnd.STOPPED:
        why = t("This game night was cancelled.")
        if state.stopped_by:
            why = t("This game night was cancelled by {player}.", player=words.mention(state.stopped_by))
    heading = f"## {night_ranking.title(t)}", f"📅 ~~{when(announcement)}~~"
    return stacked(text(*heading, why, "-# " + t("`/pstro night` opens a new one.")))
