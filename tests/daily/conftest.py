import pytest

from harness.habit import manager
from harness.solo import Solo


@pytest.fixture
def celina(scene, ala):
    return Solo(scene, scene.members[2])


@pytest.fixture
async def turned_on(scene):
    """The morning post, turned on at 10:00 on 15 January 2027. Gives the answer to that."""
    await scene.wait_until("2027-01-15 10:00")
    return await scene.slash(manager(scene), "settings", daily_channel=scene.room)
