"""A server's morning post as it is stored, and its edits. A new field needs a default.

It names nobody: what a post says is read from the lists as it is sent.
"""

from dataclasses import dataclass, replace
from datetime import date

from bot.daily.calendar import ONE_DAY, month_before, open_month
from bot.daily.news import News
from bot.engine.state import Draft, State
from bot.engine.venue import ServerChannel
from bot.locales.languages import Language

REST_AFTER_DAYS = 7  # with no finisher
OFF_AFTER_DAYS = 30  # on a server that the bot is not in


@dataclass(frozen=True, slots=True)
class MorningState(State):
    channel: ServerChannel
    language: Language  # that of whoever chose the channel, for a server that has set none
    chosen_on: date  # the first day that a post in this channel can tell of
    next_day: date  # the first day that is yet to be told of
    named_month: date  # the latest whose champion is not to be named again
    sent_at: float | None = None  # the time of day of an attempt at `next_day` that may have got through
    refused: bool = False  # Discord forbade the last attempt
    restored: bool = False  # it came from a backup, so posts may have gone out that it does not know of
    absent_since: date | None = None  # the first of the days that had no post since the bot was not there
    off: bool = False

    @property
    def venue(self) -> ServerChannel:
        return self.channel

    @property
    def over(self) -> bool:
        return self.off

    @property
    def holds_channel(self) -> bool:
        return False

    @property
    def taking_part(self) -> set[int]:
        return set()

    @property
    def status(self) -> str:
        return "turned off" if self.off else "refused by Discord" if self.refused else "turned on"

    def rests(self, day: date, last_played: date) -> bool:
        """Say whether nobody has played for so long that this day gets no post."""
        return (day - max(last_played, self.chosen_on)).days >= REST_AFTER_DAYS


MorningDraft = Draft[MorningState]


def new_morning(channel: ServerChannel, language: Language, last_closed: date) -> MorningState:
    """Make a morning post that starts with the first day whose lists are still open."""
    day = last_closed + ONE_DAY
    return MorningState(0, channel, language, day, day, month_before(open_month(last_closed)))


def choose_channel(
    draft: MorningDraft, channel: ServerChannel, language: Language, last_closed: date
) -> None:
    """Send the posts to this channel from now on. One that rests is woken."""
    state, fresh = draft.state, new_morning(channel, language, last_closed)
    if state.next_day > fresh.next_day + ONE_DAY:  # the host's clock was once far ahead
        state = replace(state, next_day=fresh.next_day, named_month=fresh.named_month)
    draft.state = replace(state, channel=channel, language=language, chosen_on=fresh.chosen_on, refused=False)


def turn_off(draft: MorningDraft) -> None:
    draft.state = replace(draft.state, off=True)


def skip_what_may_be_posted(draft: MorningDraft, last_closed: date) -> None:
    """After a restore, go on as if every post that has been due was made."""
    state = draft.state
    fresh = new_morning(state.channel, state.language, max(last_closed, state.next_day - ONE_DAY))
    draft.state = replace(
        state, next_day=fresh.next_day, named_month=fresh.named_month, sent_at=None, restored=False
    )


def note_attempt(draft: MorningDraft, day: date, time_of_day: float) -> None:
    """Note, before a post is sent, that it may stand in the channel from now on."""
    if draft.state.sent_at is None or draft.state.next_day != day:
        draft.state = replace(draft.state, next_day=day, sent_at=time_of_day)


def note_not_posted(draft: MorningDraft, *, refused: bool) -> None:
    """Note that no attempt so far has got through."""
    draft.state = replace(draft.state, sent_at=None, refused=refused)


def note_posted(draft: MorningDraft, news: News) -> None:
    pass_day(draft, news.day)
    named = news.champions.month if news.champions else draft.state.named_month
    draft.state = replace(draft.state, named_month=named, refused=False)


def rest(draft: MorningDraft, day: date) -> None:
    pass_day(draft, day)
    draft.state = replace(draft.state, refused=False)  # it no longer finds out whether that is so


def note_absence(draft: MorningDraft, day: date) -> None:
    """Pass a day on which the bot is not on the server. A start with another token must not turn it off."""
    since = draft.state.absent_since or day
    pass_day(draft, day)
    draft.state = replace(draft.state, absent_since=since, off=(day - since).days + 1 >= OFF_AFTER_DAYS)


def pass_day(draft: MorningDraft, day: date) -> None:
    draft.state = replace(draft.state, next_day=day + ONE_DAY, sent_at=None, absent_since=None)
