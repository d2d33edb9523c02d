import os
import re
import shutil
import subprocess

import pytest

from bot.host.problems import MISCONFIGURED
from harness.process import ROOT

UNIT = ROOT / "deploy" / "pstro.service"


@pytest.mark.skipif(not shutil.which("systemd-analyze") and not os.environ.get("CI"), reason="needs systemd")
def test_systemd_finds_nothing_wrong_with_the_unit():
    verified = subprocess.run(["systemd-analyze", "verify", UNIT], capture_output=True, text=True)
    assert verified.returncode == 0, verified.stderr
    assert "pstro.service" not in verified.stderr


def test_a_crash_loop_stays_under_discords_daily_logins():
    unit = dict(re.findall(r"(?m)^(\w+)=(.*)$", UNIT.read_text()))
    assert 24 * 3600 / int(unit["RestartSec"]) < 1000
    assert int(unit["RestartPreventExitStatus"]) == MISCONFIGURED
