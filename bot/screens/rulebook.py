"""/pstro rules: four short pages, and one on what is stored."""

from bot.locales import N_, Voice
from bot.pictures import rulebook as pictures
from bot.screens import buttons
from bot.screens.parts import Picture, Screen, Style, button, link, row, stacked, text

_PAGES = (
    (
        N_("The goal"),
        N_(
            "You get a **secret card** of colours. Learn it by heart and press **Ready**. It vanishes when "
            "everyone is ready, or when the hourglass runs out!\n"
            "Now rebuild it on your **board**, with tokens that you find in the pool.\n"
            "To play, type `/pstro start`. Friends press **Join**, and **Begin** deals the cards. "
            "A child can join **With help**, and their board then shows the colours.\n"
            "Or learn by playing: `/pstro learn`."
        ),
        N_("A card with four colours, and a board on which two of them have been put back."),
        pictures.draw_goal,
    ),
    (
        N_("Your turn"),
        N_(
            "The **pool** is a grid of hidden tokens. The dice 🎲 show a colour: **tap a token** to look "
            "for it.\n"
            "If it has that colour, or is a Multi 🌈, you take it. If not, it is covered again. "
            "Tokens never move, so **remember everyone's flips!**\nSometimes the dice also say:\n"
            "**MULTI**: any token is yours.\n"
            "**PSTRO!**: flip two tokens, and use the matches one at a time. **Skip** does without the "
            "second flip, and **Leave it** covers a match that you do not want."
        ),
        N_("The die shows blue. A flipped blue token is a match; an orange one is not."),
        pictures.draw_turn,
    ),
    (
        N_("You found a token"),
        N_(
            "1. **Tap a field** of your board. It stays there, right or wrong.\n"
            "2. Or **Exchange** it: it goes back face up. Pick a colour and flip another token. If that has "
            "your colour, or is 🌈, it goes on your board. If not, you get nothing.\n"
            "3. A Multi 🌈 fits any field, and you may **Keep** it. Place it later with its 🌈 button, or "
            "change your mind with **Cancel**. **See my board** has that button in other turns too.\n"
            "A token that lies **face up** can be picked like any other, except in an exchange."
        ),
        N_("Three choices: a token put on the board, a token exchanged, and a Multi kept beside the board."),
        pictures.draw_choices,
    ),
    (
        N_("Who wins"),
        N_(
            "When a board is full, I call **PSTRO!** and that round is the last. The game also ends if no "
            "token is placed for ten rounds.\n"
            "Each field that matches your card is **one point**, and 🌈 always matches. Most points win. "
            "In a tie, fewer 🌈 on the board wins.\n"
            "If your time ⏳ runs out you lose the turn. After two in a row you are away 💤 until you press "
            "**I'm back**."
        ),
        N_("A card beside a board with two right colours, one wrong one and a Multi: three points of four."),
        pictures.draw_scoring,
    ),
)
PAGES = len(_PAGES)


def page(number: int, t: Voice) -> Screen:
    title, body, alt, draw = _PAGES[number]
    picture = Picture("rules.png", t(alt), draw, urgent=True)
    # Both are always there, so that Back never lands under a finger that was on Next.
    turning = (
        button(buttons.RULES(max(number - 1, 0)), t("Back"), disabled=number == 0),
        button(buttons.RULES(number + 1), t("Next"), style=Style.MAIN, disabled=number + 1 == PAGES),
        button(buttons.PRIVACY(), t("What is stored")),
    )
    heading = f"### {t(title)} ({number + 1}/{PAGES})"
    return stacked(text(heading, t(body)), picture, row(*turning))


def privacy(policy_url: str | None, t: Voice) -> Screen:
    body = t(
        "I store your Discord user id and language, the moves and results of your games, and your rating on "
        "each server. I store no names, and I cannot read the chat.\n"
        "For games in a DM I also store that DM's id, and for the daily deal your scores and where you "
        "asked for it. Begun on a server, it puts you on that server's lists, for which I store your points "
        "and the months that you won. "
        "Until a game night ends, I store who plays in it and who wants a reminder.\n"
        "`/pstro forget` removes your id from all of it, and deletes your games in the DM. A coded mark "
        "that today's try is used stays until the day is over. "
        "A server's data goes 30 days after I am removed from it."
    )
    policy = [link(policy_url, t("Privacy policy"))] if policy_url else []
    return stacked(
        text("### " + t("What is stored"), body), row(button(buttons.RULES(0), t("Rules")), *policy)
    )
