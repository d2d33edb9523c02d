"""The result, and each player's private review of it."""

from functools import partial
from itertools import groupby

from bot.game.review import Review
from bot.game.scoring import Standing, standings, tie_break_decided
from bot.game.state import Ending, Game
from bot.locales import N_, Voice
from bot.pictures.badges import SEAT_MARKS
from bot.pictures.game import draw_pool, draw_result
from bot.screens import buttons, words
from bot.screens.parts import Part, Picture, Screen, Style, button, row, stacked, text
from bot.screens.pool import pool_parts
from bot.screens.words import COLUMNS
from bot.table.series import series_after, win_keys
from bot.table.view import TableView

_MEDALS = {1: "🥇", 2: "🥈", 3: "🥉", 4: "4️⃣"}
_EARLY_ENDINGS = {
    Ending.STALLED: N_("No token was placed for ten rounds, so the game was scored as it stood."),
    Ending.LAST_PLAYER: N_("Only one player was left."),
    Ending.CUT_SHORT: N_("The game was cut short, and scored as it stood."),
}
FIELD_NAMES = {
    4: (N_("top left"), N_("top right"), N_("bottom left"), N_("bottom right")),
    9: (
        *(N_("top left"), N_("top middle"), N_("top right")),
        *(N_("middle left"), N_("centre"), N_("middle right")),
        *(N_("bottom left"), N_("bottom middle"), N_("bottom right")),
    ),
}


def result(
    view: TableView, game: Game, t: Voice, what_next: Part | None = None, next_button: Part | None = None
) -> Screen:
    """Draw the result of a game for several. `what_next` ends its text; `next_button` replaces Rematch."""
    ranked = standings(game)
    winners = [words.name(view, standing.seat, t) for standing in ranked if standing.place == 1]
    if len(winners) == 1:
        headline = t("{player} wins!", player=winners[0])
    else:
        headline = t("{players} share the win!", players=", ".join(winners))
    next_button = next_button or button(buttons.REMATCH(view.id), t("Rematch"), style=Style.GO)
    return stacked(
        text(f"## 🏆 {headline}", *(_ranking_line(view, game, standing, t) for standing in ranked)),
        cards_and_boards(game, t),
        text(*(f"-# {note}" for note in _notes(view, game, ranked, t))),
        *([what_next] if what_next else _running_score(view, game, t)),
        row(next_button, *review_buttons(view.id, t)),
    )


def review_buttons(game_id: int, t: Voice) -> list[Part]:
    """Draw the buttons for the review and Replay."""
    return [button(buttons.REVIEW(game_id), t("My review")), _replay_button(game_id, t)]


def _replay_button(game_id: int, t: Voice) -> Part:
    return button(buttons.REPLAY(game_id), t("Replay"))


def _ranking_line(view: TableView, game: Game, standing: Standing, t: Voice) -> str:
    facts = [words.points(standing.score, t)]
    if standing.multis:
        facts.append(f"{standing.multis}🌈")
    if standing.left:
        facts.append(t("left the game"))
    elif game.seats[standing.seat].away:
        facts.append("💤 " + t("away"))
    if game.seats[standing.seat].helped:
        facts.append("🧸")
    medal = "🚪" if standing.left else _MEDALS[standing.place]
    name = words.name_and_level(view, standing.seat, t)
    return f"{medal} {SEAT_MARKS[standing.seat]} {name} · {' · '.join(facts)}"


def _running_score(view: TableView, game: Game, t: Voice) -> list[Part]:
    """Give the wins over this game and those before it, if it is a rematch."""
    if view.kind.series is None:
        return []
    series = series_after(view.kind.series, view.players, game)
    names = {key: words.name(view, seat, t) for seat, key in win_keys(view.players).items()}
    names |= {key: words.mention(key) for key in series.wins if key > 0}  # also those who sat this one out
    wins = {key: series.wins.get(key, 0) for key in names}
    scores = " · ".join(f"{names[key]} **{wins[key]}**" for key in sorted(wins, key=lambda key: -wins[key]))
    return [text(t.plural("Wins after {n} game:", "Wins after {n} games:", series.games) + f" {scores}")]


def _notes(view: TableView, game: Game, ranked: list[Standing], t: Voice) -> list[str]:
    notes = [t("Beside each animal: that player's card, then their board.")]
    for _, group in groupby((each for each in ranked if not each.left), lambda each: each.score):
        if tie_break_decided(level := list(group)):
            players = ", ".join(words.name(view, standing.seat, t) for standing in level)
            notes.append(
                t("{players} are level on points, so fewer 🌈 on the board ranks higher.", players=players)
            )
    if game.caller is not None and game.ending not in _EARLY_ENDINGS:
        notes.append(t("{player} filled their board first: PSTRO!", player=words.name(view, game.caller, t)))
    notes += ending_notes(view, game, t)
    for number, seat in enumerate(game.seats):
        if number in view.excused and not seat.left:
            who = words.name(view, number, t)
            notes.append(
                t("{player} never saw their card, so their stats and rating stay as they were.", player=who)
            )
    if view.excused and len(game.seats) - len(view.excused) < 2:
        notes.append(t("This game changes nobody's rating."))
    elif any(seat.helped for seat in game.seats):
        notes.append(t("🧸 A game with help is not rated."))
    return notes


def ending_notes(view: TableView, game: Game, t: Voice) -> list[str]:
    """Say why a game ended early, if it did, and whose kept Multis the bot placed (H10)."""
    notes = [t(_EARLY_ENDINGS[game.ending])] if game.ending in _EARLY_ENDINGS else []
    return notes + [
        t.plural(
            "I placed {n} kept Multi for {player}.",
            "I placed {n} kept Multis for {player}.",
            seat.placed_at_end,
            player=words.name(view, number, t),
        )
        for number, seat in enumerate(game.seats)
        if seat.placed_at_end
    ]


def cards_and_boards(game: Game, t: Voice) -> Picture:
    """Give the picture of every card beside its board."""
    alt = " ".join(
        t(
            "Place {place}, {mark}. Card: {card}. Board: {board}.",
            place=standing.place,
            mark=SEAT_MARKS[standing.seat],
            card=words.spell_out(game.seats[standing.seat].card, t),
            board=words.spell_out(game.seats[standing.seat].board, t),
        )
        for standing in standings(game)
    )
    return Picture("result.png", alt, partial(draw_result, game), urgent=True)


def review(game_id: int, game: Game, seat: int, reviewed: Review, t: Voice) -> Screen:
    """Draw a player's review. It offers Replay too, since the results of older releases do not."""
    lines = [_card_line(reviewed, t)]
    if game.seats[seat].helped:
        lines.append("-# 🧸 " + t("Your card was open, so this stays out of your card accuracy."))
    if reviewed.mistakes:
        names = FIELD_NAMES[len(game.seats[seat].card)]
        fields = (f"{t(names[mistake.field])} {words.EMOJI[mistake.wanted]}" for mistake in reviewed.mistakes)
        lines.append("-# " + t("The card had: {fields}", fields=", ".join(fields)))
    if reviewed.chances:
        found = t(
            "**The pool:** covered matches found from memory: {found} of {chances}.",
            found=reviewed.recalled,
            chances=reviewed.chances,
        )
    else:
        found = t("**The pool:** there was no covered match to remember this time.")
    lines.append(f"🔎 {found}")
    if reviewed.walked_past:
        walked_past = t.plural(
            "You walked past {n} match. Everyone does! It has a gold frame below.",
            "You walked past {n} matches. Everyone does! They have gold frames below.",
            len(set(reviewed.walked_past)),
        )
        lines.append(f"🚶 {walked_past}")
    won, lost = reviewed.exchanges_won, reviewed.exchanges_lost
    if won or lost:
        lines.append("🔄 " + t("**Exchanges:** {won} won, {lost} lost.", won=won, lost=lost))
    else:
        lines.append("🔄 " + t("**Exchanges:** none this time. Try one when you do not need a token."))
    alt = t("The pool with every token turned up, beside your card and your board.")
    draw = partial(draw_pool, game, seat, reviewed.walked_past, pool_parts(len(game.pool)), COLUMNS)
    caption = text("-# " + t("The whole pool, turned up. Tokens on grey were taken."))
    heading = text("### " + t("Your game"), *lines)
    return stacked(heading, Picture("review.png", alt, draw), caption, row(_replay_button(game_id, t)))


def _card_line(reviewed: Review, t: Voice) -> str:
    if not reviewed.placed:
        return "🧠 " + t("**Your card:** you placed no colours this time.")
    right, placed = reviewed.right, reviewed.placed
    counted = t("**Your card:** {right} of {placed} colours in the right place.", right=right, placed=placed)
    if not reviewed.mistakes:
        praise = t("Perfect!")
    else:
        mostly_right = reviewed.right * 2 >= reviewed.placed
        praise = t("Well done!") if mostly_right else t("It gets easier with every game.")
    return f"🧠 {counted} {praise}"
