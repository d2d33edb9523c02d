"""A night's two messages: the lobby that becomes the standings, and the 🏆 at its end."""

from functools import partial

from bot.locales import N_, Voice, voice
from bot.night.standings import NightRank, ranking
from bot.night.state import MOST_PEOPLE, Attendance, EarlyEnd, Member, NightState, NightTable, Obstacle, Stage
from bot.night.time_limits import break_ends
from bot.pictures.night import draw_night
from bot.screens import buttons, lobby, words
from bot.screens.answers import RequestRefusal
from bot.screens.messages import LOBBY, RESULT, Layout
from bot.screens.parts import Part, Picture, Screen, Style, button, row, stacked, text

_MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}
_MARKS = {Attendance.IN: "", Attendance.SITTING_OUT: " 💤", Attendance.LEFT: " 🚪"}
_MOST_WINNERS_NAMED = 4
_TOO_FEW = N_("A round takes two people. Unless enough press **Join**, the night ends {when}.")
_EARLY_ENDS = {
    EarlyEnd.IDLE: N_("Nobody began this game night in time, so it is closed."),
    EarlyEnd.STOPPED: N_("This game night was stopped."),
    EarlyEnd.TOO_FEW: N_("Too few people were left, so this game night has ended."),
    EarlyEnd.NO_THREADS: N_("I could not open threads for the tables, so this game night has ended."),
    EarlyEnd.CHANNEL_GONE: N_("I could not reach this channel, so this game night has ended."),
    EarlyEnd.RESTORED: N_("My data was restored from an older backup, so this game night cannot go on."),
}
_OBSTACLES = {
    Obstacle.FORBIDDEN: N_(
        "I cannot open a thread. Ask a moderator to give me **Create Public Threads** here."
    ),
    Obstacle.TOO_MANY_THREADS: RequestRefusal.TOO_MANY_THREADS.value,
    Obstacle.TOO_FAST: N_("Discord is limiting how fast I may open threads."),
    Obstacle.OUTAGE: N_("Discord is failing to open threads just now."),
}


def thread_name(state: NightState, table: int) -> str:
    """Name a table's thread. No other open thread has this name, so it can be found again."""
    t, night = voice(state.options.language), state.id % 10_000  # after a restore, the id is very long
    return t("Table {table} · round {round} · night {night}", table=table, round=state.round, night=night)


def night_layout(state: NightState, clock_skew: float) -> Layout:
    """Lay out a night's messages. `clock_skew` turns the bot's steady time into the time of day."""
    layout, t = Layout(state.venue.channel_id, final=state.over), voice(state.options.language)
    layout.chapter = _chapter(state)
    layout.dms_to_open = [] if state.over else [person.user_id for person in state.playing.values()]
    if state.stage is Stage.LOBBY:
        layout.screens[LOBBY] = partial(_lobby, state, t)
    elif not state.over:
        layout.screens[LOBBY] = partial(_standings, state, clock_skew, t)
    else:
        layout.screens[LOBBY] = partial(_closed, state, t)
        if _final_ranking(state):
            layout.screens[RESULT], layout.final_message = partial(_trophy, state, t), RESULT
    return layout


def _chapter(state: NightState) -> str | None:
    """Name the moments at which the standings move to the bottom: as a round begins, and as it ends.

    Discord posts a line for each new thread, so they wait until no more threads are about to come.
    """
    if state.over or state.early_end:
        return None
    if state.stage is not Stage.ROUND:
        return f"after round {state.round}"
    threads = sum(table.thread_id is not None for table in state.tables)
    opening = any(table.unopened and (table.thread_id or not state.obstacle) for table in state.tables)
    return None if opening else f"round {state.round} with {threads} threads"


def _lobby(state: NightState, t: Voice) -> Screen:
    rounds = t.plural(
        "{n} round for 2–24 people, at tables of up to four.",
        "{n} rounds for 2–24 people, at tables of up to four.",
        state.length,
    )
    count = t("**Players: {count} of {most}**", count=len(state.members), most=MOST_PEOPLE)
    return stacked(
        text(_title(t), rounds, "-# " + t("Each game gives up to 6 points."), lobby.terms(state.options, t)),
        text(count, " ".join(_marked(state, member, t) for member in state.members)),
        lobby.how_to_begin(t),
        text(lobby.small_print(t)),
        _buttons(state, t),
        notifies=len(state.members) == 1,
    )


def _title(t: Voice) -> str:
    return "## 🌙 " + t("Pstro! night")


def _standings(state: NightState, clock_skew: float, t: Voice) -> Screen:
    """Draw the standings. What a player needs now comes last, since a long list runs off a phone's top."""
    ranks, in_round = ranking(state), state.stage is Stage.ROUND
    parts = [text(_title(t), *_ranking_lines(state, ranks, t))]
    if in_round:
        tables = (line for each in enumerate(state.tables, start=1) for line in _table(state, *each, t))
        heading = t("Round {round} of {rounds}", round=state.round, rounds=state.length)
        parts.append(text(f"### {heading}", *tables))
        advice = _during_round(state, clock_skew, t)
    else:
        heading = t("After round {round} of {rounds}", round=state.round, rounds=state.length)
        advice = [f"### {heading}", *_during_break(state, clock_skew, t)]
    return stacked(*parts, text(*advice, *_bystanders(state, ranks, t)), _buttons(state, t))


def _table(state: NightState, number: int, table: NightTable, t: Voice) -> list[str]:
    where = f"<#{table.thread_id}>" if table.begun else t("Table {table}", table=number)
    if table.done:
        return [f"✅ {where}" if table.scores else f"✖️ {where} · {t('no result')}"]
    members = {member.number: member for member in state.members}
    names = " ".join(_marked(state, members[number], t) for number in table.seats)
    return [f"{'🎲' if table.begun else '⏳'} {where}", names]


def _during_round(state: NightState, clock_skew: float, t: Voice) -> list[str]:
    if state.obstacle:
        again = t("I try again every minute, or when the host 👑 presses **Next**.")
        if state.obstacle is Obstacle.TOO_FAST:
            when = f"<t:{state.threads_at + clock_skew:.0f}:t>"
            again = t("The waiting tables open at {time}, and get their full time.", time=when)
            if state.threads_at >= state.deadline:
                again = t("It lasts until {time}, which is too late for this round.", time=when)
        elif state.obstacle is Obstacle.OUTAGE:
            again = t("I keep trying, and the waiting tables get their full time.")
        return [f"⚠️ {t(_OBSTACLES[state.obstacle])}", f"-# {again}"]
    limit = t(
        "Games are scored as they stand at {time}, or when the host 👑 presses **Next**.",
        time=f"<t:{state.deadline + clock_skew:.0f}:t>",
    )
    return [
        t("Tap your table to play. Your card comes by DM, or press **Show my card** there."),
        f"-# {limit}",
    ]


def _during_break(state: NightState, clock_skew: float, t: Voice) -> list[str]:
    when = f"<t:{break_ends(state) + clock_skew:.0f}:R>"
    if state.too_few:
        return [t(_TOO_FEW, when=when)]
    return [
        t("The next round begins {when}.", when=when),
        "-# " + t("The break lasts a minute, or until the host 👑 presses **Next**."),
    ]


def _bystanders(state: NightState, ranks: list[NightRank], t: Voice) -> list[str]:
    """Name those who have no game now, and say what they can do about it."""
    if state.round == state.length:
        return []
    ranked = {rank.member for rank in ranks}
    idle = [member for member in state.members if not state.table_of(member)]
    new = " ".join(_marked(state, m, t) for m in idle if m.attendance is Attendance.IN and m not in ranked)
    resting = " ".join(_name(m, t) for m in state.members if m.attendance is Attendance.SITTING_OUT)
    return [
        new and t("Joining next round: {players}", players=new),
        resting and t("💤 Sitting out until they press **Join**: {players}", players=resting),
    ]


def _buttons(state: NightState, t: Voice) -> Part:
    """Draw the three buttons. They come last, so that they hold still while the lists above them grow."""
    in_lobby, last_round = state.stage is Stage.LOBBY, state.round == state.length
    go_on, label = (buttons.NIGHT_BEGIN, t("Begin")) if in_lobby else (buttons.NIGHT_NEXT, t("Next"))
    return row(
        button(buttons.NIGHT_JOIN(state.id), t("Join"), style=Style.MAIN, disabled=last_round),
        button(buttons.NIGHT_LEAVE(state.id), t("Leave")),
        button(go_on(state.id), label, style=Style.QUIET if state.stage is Stage.ROUND else Style.GO),
    )


def _closed(state: NightState, t: Voice) -> Screen:
    """Draw a night that is over. It keeps the standings, for when no 🏆 can be posted."""
    why = t(_EARLY_ENDS[state.early_end]) if state.early_end else t("This game night is over.")
    standings = text(_title(t), *_ranking_lines(state, _final_ranking(state), t))
    return stacked(standings, text(why, "-# " + t("`/pstro night` opens a new one.")))


def _final_ranking(state: NightState) -> list[NightRank]:
    """Rank a night that is over. One from a backup has no ranking, since later rounds may be missing."""
    return [] if state.early_end is EarlyEnd.RESTORED else ranking(state)


def _trophy(state: NightState, t: Voice) -> Screen:
    ranks = ranking(state)
    winners = [_name(rank.member, t) for rank in ranks if rank.place == 1]
    if len(winners) == 1:
        headline = t("{player} wins the night!", player=winners[0])
    elif len(winners) <= _MOST_WINNERS_NAMED:
        headline = t("{players} share the night!", players=", ".join(winners))
    else:
        headline = t("The night ends in a tie!")
    standings = [(rank.place, rank.points, rank.by_round) for rank in ranks]
    draw = partial(draw_night, standings, state.options.language)
    picture = Picture("night.png", t("The podium, and the points that each place won in each round."), draw)
    return stacked(text(f"## 🏆 {headline}", *_ranking_lines(state, ranks, t)), picture)


def _ranking_lines(state: NightState, ranks: list[NightRank], t: Voice) -> list[str]:
    # In bold, or Discord would take the places for a list and renumber those that are shared.
    lines = [
        f"{_MEDALS.get(rank.place, f'**{rank.place}.**')} {_marked(state, rank.member, t)}"
        f" · {_points(rank.points, t)} 🎯\u00a0{rank.fields}"
        for rank in ranks
    ]
    return [*lines, "-# " + t("Fields right 🎯 break a tie.")] if lines else []


def _points(points: float, t: Voice) -> str:
    whole = int(points)
    return words.points(whole, t) if points == whole else t("{n}.5 points", n=whole)


def _name(member: Member, t: Voice) -> str:
    return words.mention(member.person.user_id) if member.person else t("a former player")


def _marked(state: NightState, member: Member, t: Voice) -> str:
    """Name a member, with a mark if they are the host, sit out or have left."""
    if state.over:
        return _name(member, t)
    hosting = member.person is not None and member.person.user_id == state.host_id
    return _name(member, t) + (" 👑" if hosting else _MARKS[member.attendance])
