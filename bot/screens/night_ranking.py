"""A night's points in words: the standings while it runs, and the one message that it ends with."""

from bot.locales import N_, Voice
from bot.night.standings import NightRank, ranking
from bot.night.state import Attendance, EarlyEnd, Member, NightState
from bot.screens import words
from bot.screens.parts import Screen, stacked, text

_MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}
_MARKS = {Attendance.IN: "", Attendance.SITTING_OUT: " 💤", Attendance.LEFT: " 🚪"}
_MOST_WINNERS_NAMED = 4
_EARLY_ENDS = {
    EarlyEnd.IDLE: N_("Nobody began this game night in time, so it is closed."),
    EarlyEnd.MISSED: N_("Sorry, this game night was missed: I could not open it in time."),
    EarlyEnd.STOPPED: N_("This game night was stopped."),
    EarlyEnd.TOO_FEW: N_("Too few people were left, so this game night has ended."),
    EarlyEnd.NO_THREADS: N_("I could not open threads for the tables, so this game night has ended."),
    EarlyEnd.CHANNEL_GONE: N_("I could not reach this channel, so this game night has ended."),
    EarlyEnd.RESTORED: N_("My data was restored from an older backup, so this game night cannot go on."),
}


def title(t: Voice) -> str:
    return "🌙 " + t("Pstro! night")


def name(member: Member, t: Voice) -> str:
    return words.mention(member.person.user_id) if member.person else t("a former player")


def marked(state: NightState, member: Member, t: Voice) -> str:
    """Name a member, with a mark if they are the host, sit out or have left."""
    hosting = member.person is not None and member.person.user_id == state.host_id
    return name(member, t) + (" 👑" if hosting else _MARKS[member.attendance])


def points(count: float, t: Voice) -> str:
    """Write a number of points, which is whole or has a half. Languages count the two in different ways."""
    if count == int(count):
        return words.points(int(count), t)
    return t.plural("{and_a_half} points", "{and_a_half} points", int(count), and_a_half=count)


def lines_so_far(state: NightState, ranks: list[NightRank], t: Voice) -> list[str]:
    """List the standings, with what this round gave, and fields right wherever they decide a place."""
    lines = []
    for rank in ranks:
        line = f"{_place(rank)} {marked(state, rank.member, t)} · {points(rank.points, t)}"
        if state.round > 1 and (gain := rank.by_round[-1]) is not None:
            line += f" (+{t.number(gain)})"
        lines.append(f"{line} · {_fields(rank, t)}" if _is_tie_broken(rank, ranks) else line)
    return [*lines, _tie_break(ranks, t)]


def has_final_standings(state: NightState) -> bool:
    """Say whether a night that is over lists its people. One from a backup may lack later rounds."""
    return bool(state.rounds) and state.early_end is not EarlyEnd.RESTORED


def why_it_ended(state: NightState, t: Voice) -> str:
    if state.early_end is EarlyEnd.STOPPED and state.stopped_by:
        return t("🛑 This game night was stopped by {player}.", player=words.mention(state.stopped_by))
    return t(_EARLY_ENDS[state.early_end]) if state.early_end else ""


def winners(state: NightState, t: Voice) -> str:
    """Say who won a night that is over, or who led one that was stopped. With no game, say nothing."""
    first = [name(rank.member, t) for rank in ranking(state) if rank.place == 1]
    played = any(table.begun for tables in state.rounds for table in tables)
    if not (first and played and has_final_standings(state)):
        return ""
    if len(first) > _MOST_WINNERS_NAMED:
        return t("🏆 The night ends in a tie!")
    if state.early_end is EarlyEnd.STOPPED:
        return t("🏆 In the lead at the end: {players}", players=", ".join(first))
    if len(first) == 1:
        return t("🏆 {player} wins the night!", player=first[0])
    return t("🏆 {players} share the night!", players=", ".join(first))


def the_end(state: NightState, t: Voice) -> Screen:
    """Draw a night that is over. It is all text, since a picture could not name the players."""
    ranks = ranking(state) if has_final_standings(state) else []
    why, again = why_it_ended(state, t), "-# " + t("`/pstro night` opens a new one.")
    if not ranks:
        return stacked(text(f"## {title(t)}", why, _with_no_result(state, ranks, t), again))
    players = t.plural("{n} player", "{n} players", len(state.members))
    rounds = t("Round {round} of {rounds}", round=state.round, rounds=state.length)
    if state.early_end is None:
        rounds = t.plural("{n} round", "{n} rounds", state.length)
    who_won = winners(state, t)
    heading = [f"## {who_won}", f"{title(t)} · {rounds} · {players}", why]
    if state.early_end is EarlyEnd.STOPPED or not who_won:
        heading = [f"## {title(t)}", f"-# {rounds} · {players}", why, who_won]
    lines = [line for rank in ranks for line in _final_lines(rank, t)]
    return stacked(
        text(*heading),
        text(*lines, _with_no_result(state, ranks, t)),
        text(_tie_break(ranks, t), again),
    )


def _final_lines(rank: NightRank, t: Voice) -> list[str]:
    details = _fields(rank, t)
    if len(rank.by_round) > 1:
        each = " + ".join(t.number(won or 0) for won in rank.by_round)
        details += " · " + t("by round: {points}", points=each)
    return [f"{_place(rank)} {name(rank.member, t)} · {points(rank.points, t)}", f"-# {details}"]


def _with_no_result(state: NightState, ranks: list[NightRank], t: Voice) -> str:
    ranked = {rank.member for rank in ranks}
    others = " ".join(name(member, t) for member in state.members if member not in ranked)
    return t("No result: {players}", players=others) if others and has_final_standings(state) else ""


def _place(rank: NightRank) -> str:
    # In bold, or Discord would take the places for a list and renumber those that are shared.
    return _MEDALS.get(rank.place, f"**{rank.place}.**")


def _fields(rank: NightRank, t: Voice) -> str:
    return t.plural("{n} field right", "{n} fields right", rank.fields)


def _is_tie_broken(rank: NightRank, ranks: list[NightRank]) -> bool:
    return any(other.points == rank.points and other.place != rank.place for other in ranks)


def _tie_break(ranks: list[NightRank], t: Voice) -> str:
    decided = any(_is_tie_broken(rank, ranks) for rank in ranks)
    return "-# " + t("Level on points? More fields right ranks higher.") if decided else ""
