"""The edits of a night that is announced ahead of its time, until its lobby opens."""

from dataclasses import replace

from bot.game.moves import Refused
from bot.night.refusals import NightRefusal
from bot.night.state import Announcement, NightDraft, NightState, Stage
from bot.night.time_limits import LATE_SECONDS, LOBBY_IDLE_SECONDS, QUEUE_SECONDS

MOST_ON_A_SERVER = 5
MOST_TO_CALL = 50  # their mentions fit in one message of 2,000 characters


def announce(lobby: NightState, starts_at: int) -> NightState:
    """Put a new lobby off until this time of day. Its host takes no seat, since they may not come."""
    announcement = Announcement(starts_at, lobby.host_id)
    return replace(lobby, stage=Stage.ANNOUNCED, members=(), announcement=announcement)


def toggle_reminder(draft: NightDraft, user_id: int) -> bool:
    """Add a person to those who will be called, or take them off. Say whether they are now among them."""
    announcement = draft.state.announcement
    if announcement is None or draft.state.over or not draft.state.yet_to_be_seen:
        raise Refused(NightRefusal.OVER if draft.state.over else NightRefusal.ALREADY_OPEN)
    others = tuple(each for each in announcement.to_call if each != user_id)
    if len(others) >= MOST_TO_CALL:
        raise Refused(NightRefusal.TOO_MANY_TO_CALL)
    wanted = user_id not in announcement.to_call
    to_call = (*others, user_id) if wanted else others
    draft.state = replace(draft.state, announcement=replace(announcement, to_call=to_call))
    return wanted


def queue(draft: NightDraft) -> None:
    """Note that the night is due, but waits for another in its channel to end."""
    assert draft.state.announcement
    draft.state = replace(draft.state, announcement=replace(draft.state.announcement, queued=True))


def open_lobby(draft: NightDraft) -> None:
    assert draft.state.announcement
    draft.state = replace(
        draft.state,
        stage=Stage.LOBBY,
        announcement=replace(draft.state.announcement, opened=True),
        opened_at=draft.now,
        deadline=draft.now + LOBBY_IDLE_SECONDS,
    )


def note_seen(draft: NightDraft) -> None:
    """Note that the lobby and the call have been posted. The lobby's time runs from now."""
    assert draft.state.announcement
    open_lobby(draft)
    draft.state = replace(draft.state, announcement=replace(draft.state.announcement, seen=True))


def missed_at(announcement: Announcement) -> int:
    """Give the time of day from which it is too late to call people to it."""
    return announcement.starts_at + (QUEUE_SECONDS if announcement.queued else LATE_SECONDS)


def without(announcement: Announcement, user_id: int) -> Announcement:
    host_id = None if announcement.host_id == user_id else announcement.host_id
    to_call = tuple(each for each in announcement.to_call if each != user_id)
    return replace(announcement, host_id=host_id, to_call=to_call)
