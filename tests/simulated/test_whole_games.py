"""From /pstro start to the result."""

import pytest


@pytest.mark.parametrize(
    ("players", "variant", "pool_messages", "tokens"),
    [(2, "hard", 1, 26), (3, "easy", 2, 39), (4, "hard", 2, 52)],
)
async def test_a_whole_game(club, players, variant, pool_messages, tokens):
    await club.begin(players, variant=variant)
    assert len(club.table.messages) == pool_messages + 1
    assert club.table.pool == ["❔"] * tokens

    await club.play()

    *pools, result = club.table.messages
    assert len(pools) == pool_messages
    assert not any(pool.buttons(enabled=True) for pool in pools)
    assert result.files == ["result.png"]
    assert "win" in result.text
    assert all(f"<@{member.id}>" in result.text for member in club.members[:players])
    assert "This game is over" in club.dms(club.members[0])[0].text
    assert await club.database.read("SELECT status FROM games") == [("finished",)]
    assert await club.database.read("SELECT * FROM ledgers") == []
