import pytest

from tests.alone.solo import Solo


@pytest.fixture
async def ala(rig):
    await rig.database.write(("INSERT INTO daily_secret VALUES (1, 'seeded')", ()))
    return Solo(rig, rig.members[0])


@pytest.fixture
def bartek(rig, ala):
    return Solo(rig, rig.members[1])
