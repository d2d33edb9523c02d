"""However a person saves .env or pastes a token, the result is the same."""

import os
import re
import threading
from itertools import product
from pathlib import Path

import pytest

from bot.settings import _SETTINGS, BadSettings, Settings, clean_token, load_settings
from harness.process import open_host

PLAIN = "# Zażółć\nDISCORD_TOKEN=abc.DEF-1_2.ghi\nPSTRO_DB=D:\\new\\gry żółte.db\nPSTRO_REVEAL_SECONDS=1.5\n"
EXAMPLE = (Path(__file__).parents[2] / ".env.example").read_text(encoding="utf-8")
EXPECTED = Settings("abc.DEF-1_2.ghi", Path("D:\\new\\gry żółte.db"), reveal_seconds=1.5)


def each_line(pattern):
    return re.sub(r"(?m)^(\w+)=(.*)$", lambda line: pattern.format(*line.groups()), PLAIN)


@pytest.fixture
def load(tmp_path):
    def load(content, **environment):
        (tmp_path / ".env").write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_settings(environment, tmp_path / ".env")

    return load


@pytest.mark.parametrize(
    "content",
    [
        *(
            PLAIN.encode(name)
            for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1250")
        ),
        *(PLAIN.replace("\n", ending) for ending in ("\r\n", "\r", "\n\n", " \t\n")),
        *map(
            each_line, ('{}="{}"', "{}='{}'", "{}=“{}”", "{} = {}", "  export {}={}", "set {}={}", "{}: {}")
        ),
        *map(each_line, ("{}={} # why", '{}="{}"  # why', '$env:{}="{}"', "{}=\u00a0{}\u200b")),
        PLAIN.rstrip(),
        PLAIN.replace("DISCORD_TOKEN", "discord_token"),
        PLAIN.replace("1.5", "1,5"),
        "DISCORD_TOKEN=\nPSTRO_LOG_LEVEL= # later\n" + PLAIN,
        PLAIN.replace("PSTRO_REVEAL_SECONDS=1.5\n", "").encode()
        + "PSTRO_REVEAL_SECONDS=1.5\r\n".encode("utf-16-le"),
    ],
    ids=lambda _: "",
)
def test_every_way_of_saving_the_file(load, content):
    assert load(content) == EXPECTED


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [("", "cp1250"), *product(("", "\ufeff"), ("utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"))],
)
def test_short_and_odd_files_are_read_in_every_encoding(load, mark, encoding, line_end):
    for text, expected in {
        "": Settings(),
        "# ó\n": Settings(),
        "DISCORD_TOKEN=a": Settings("a"),
        "DISCORD_TOKEN=\u00a0DbR\n": Settings("DbR"),
        "DISCORD_TOKEN=\u00a0rCh.u6R.s_4\n": Settings("rCh.u6R.s_4"),
        f"#{'=' * 65}\nDISCORD_TOKEN=\u00a0zNa.KIQ.X5u\n# Użytkownicy\n": Settings("zNa.KIQ.X5u"),
        "DISCORD_TOKEN=„a” # ciężą\n": Settings("a"),
        "DISCORD_TOKEN=a # ciężą\n": Settings("a"),
        "# coding: cp1250\nPSTRO_DB=\u00a0ó\n": Settings(database=Path("ó")),
        "PSTRO_DB=“D:\\©_café”\n": Settings(database=Path("D:\\©_café")),
        "# żółć\nPSTRO_DB=PÓŁKA.db\n": Settings(database=Path("PÓŁKA.db")),
        f"{EXAMPLE}PSTRO_DB=Łódź.db\n": Settings(database=Path("Łódź.db")),
    }.items():
        assert load((mark + text.replace("\n", line_end)).encode(encoding)) == expected, text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1250"])
@pytest.mark.parametrize("folder", ["Ääni", "PÄÄ", "ďábel"])
def test_letters_that_look_like_misread_utf8_are_read(load, folder, encoding):
    assert load(f"PSTRO_DB={folder}/a.db\n".encode(encoding)).database == Path(folder, "a.db")


@pytest.mark.parametrize(
    ("comment", "encoding"),
    [("hasło bota", "cp852"), ("Schlüssel", "cp850"), ("トークン、設定。", "cp932"), ("മലയാളം ഊ", "utf-8")],
)
def test_a_comment_in_any_script_or_code_page_does_no_harm(load, comment, encoding):
    assert load(f"# {comment}\r\nDISCORD_TOKEN=a\r\n".encode(encoding)) == Settings("a")


@pytest.mark.parametrize(
    ("first", "added", "line"),
    [
        ("utf-8", "utf-16-le", "PSTRO_DB=gry żółte.db"),  # PowerShell's >>
        ("utf-8", "utf-16-le", "PSTRO_DB=łąka.db"),
        ("utf-8", "utf-16", "PSTRO_DB=games.db"),
        ("utf-16", "utf-8", "PSTRO_DB=games.db"),  # echo >>, with an odd and an even number of bytes
        ("utf-16", "utf-8", "PSTRO_DB=game.db"),
        ("utf-16", "utf-8", "PSTRO_BD=game.db"),
        ("utf-16-be", "cp1250", "PSTRO_DB=żółw.db"),
        ("utf-16", "utf-16-be", "PSTRO_DB=games.db"),
        ("utf-8", "cp1250", "PSTRO_DB=żółw.db"),
        ("utf-8-sig", "cp1250", "PSTRO_DB=żółw.db"),
        ("cp1250", "utf-8", "PSTRO_DB=żółw.db"),
        ("cp1250", "cp852", "# hasło"),  # cmd's >>
    ],
)
def test_a_file_in_two_encodings_is_refused_with_the_cause_and_the_remedy(load, first, added, line):
    with pytest.raises(BadSettings, match=r"mixes two encodings.* save it as UTF-8") as bad:
        load("DISCORD_TOKEN=„secret”\r\n".encode(first) + f"{line}\r\n".encode(added))
    assert "secret" not in str(bad.value)


@pytest.mark.parametrize(
    "content",
    [
        "PSTRO_DB=a.db".encode("utf-16") + b"# a note\r\n",
        "DISCORD_TOKEN=a\n".encode("utf-16") + b"PSTRO_DB=ab.db",
        "DISCORD_TOKEN=a\n".encode("utf-16") + b"# a note\r\n" + "PSTRO_DB=a.db\n".encode("utf-16-le"),
    ],
)
def test_a_line_that_another_encoding_would_swallow_is_not_lost_in_silence(load, content):
    with pytest.raises(BadSettings, match="mixes two encodings"):
        load(content)


@pytest.mark.parametrize(
    "content",
    [
        "# żółć\nDISCORD_TOKEN=a\n".encode() + "PSTRO_DB=żółw.db\n".encode("cp1250"),
        "PSTRO_DB=żółw.db\n".encode("cp1250") + "DISCORD_TOKEN=a\r\n".encode("utf-16-le"),
        b"# a note\n" + "DISCORD_TOKEN=a\r\n".encode("utf-16-le") + "PSTRO_DB=żółw.db\n".encode(),
    ],
)
def test_a_file_in_two_encodings_is_read_if_no_setting_suffers(load, content):
    assert load(content) == Settings("a", Path("żółw.db"))


@pytest.mark.parametrize(
    "pasted", [" {}\r\n", '"{}"', "Bot {}", "<{}>", "`{}`", "\ufeff{}\u200b", 'DISCORD_TOKEN="{}"']
)
def test_every_way_of_pasting_a_token(load, pasted):
    pasted = pasted.format(EXPECTED.token)
    assert clean_token(pasted) == load("", DISCORD_TOKEN=pasted).token == EXPECTED.token


def test_the_environment_wins_unless_it_is_empty(load):
    settings = load(
        PLAIN, PSTRO_REVEAL_SECONDS='"2"', DISCORD_TOKEN="", PSTRO_API_BASE="http://127.0.0.1:1/api/v10/"
    )
    assert (settings.reveal_seconds, settings.token) == (2, EXPECTED.token)
    assert settings.api_base == "http://127.0.0.1:1/api/v10"


@pytest.mark.parametrize(
    "line",
    [
        *(f"PSTRO_REVEAL_SECONDS={value}" for value in ("0", "31", "nan", "secret")),
        *(
            f"PSTRO_API_BASE={value}"
            for value in ("secret", "ftp://secret", "http://secret:x", "http://[secret")
        ),
        "PSTRO_ART=secret",
        *(f"PSTRO_BACKUPS={value}" for value in ("secret", "-1", "2.5", "1e1", "²")),
        *("PSTRO_LOG_LEVEL=secret", "PSTRO_DB=.", "PSTRO_PRIVACY_URL=secret"),
        *(
            "DISCORD_TOKEN=secret word",
            'DISCORD_TOKEN="secret',
            "DISCORD_TOKEN secret",
            "DISCORD_TOKEN=sećret",
        ),
    ],
)
def test_an_unusable_value_gives_one_line_that_names_the_setting_and_not_the_value(load, line):
    with pytest.raises(BadSettings) as bad:
        load(line)
    (complaint,) = str(bad.value).splitlines()
    assert complaint.startswith(re.match(r"\w+", line)[0])
    assert " must be " in complaint
    assert "secret" not in complaint


def test_misspellings_and_stray_lines_are_warned_of_without_their_values(load):
    settings = load("PSTRO_REVEAL=2\nDISCORD_TOKN=secret\nsecret.on.its.own\nEDITOR=vi\n", PSTRO_COLOUR="red")
    assert settings.warnings == (
        "Line 3 of .env is not NAME=value, and is ignored.",
        "DISCORD_TOKN is not a setting, and is ignored. Did you mean DISCORD_TOKEN?",
        "PSTRO_COLOUR is not a setting, and is ignored.",
        "PSTRO_REVEAL is not a setting, and is ignored. Did you mean PSTRO_REVEAL_SECONDS?",
    )


def test_the_example_explains_every_setting_and_changes_none(load):
    assert set(re.findall(r"(?m)^#? ?([A-Z_]+)=", EXAMPLE)) == set(_SETTINGS)
    assert load(EXAMPLE) == Settings()
    assert "secret" not in repr(Settings(token="secret"))


def test_backups_are_counted_and_come_after_the_older_fields(load):
    assert [load(text).backups for text in ("", "PSTRO_BACKUPS=0", "PSTRO_BACKUPS=45")] == [7, 0, 45]
    assert [load(text).art for text in ("", "PSTRO_ART=on", "PSTRO_ART= OFF ")] == [True, True, False]
    assert Settings("a", Path("b"), "c", 1, "INFO", None, (), "proxy", "hosts").no_proxy == "hosts"


def test_a_file_may_be_as_large_as_the_limit(load):
    assert load("DISCORD_TOKEN=a\n".ljust(256_000, "#")) == Settings("a")
    with pytest.raises(BadSettings, match="over the limit of 256 kB"):
        load("DISCORD_TOKEN=a\n".ljust(256_001, "#"))


@pytest.fixture
def pipe(tmp_path):
    if not hasattr(os, "mkfifo"):
        pytest.skip("needs named pipes")
    os.mkfifo(tmp_path / ".env")
    return tmp_path / ".env"


def test_settings_may_be_fed_through_a_pipe(pipe):
    more_than_a_pipe_holds = f"#{'=' * 100_000}\n{PLAIN}".encode()
    threading.Thread(target=pipe.write_bytes, args=[more_than_a_pipe_holds], daemon=True).start()
    assert load_settings({}, pipe) == EXPECTED


def test_a_pipe_with_a_silent_writer_is_waited_for_aloud_and_then_refused(pipe, monkeypatch, caplog):
    monkeypatch.setattr("bot.settings._PIPE_QUIET_SECONDS", 0)
    monkeypatch.setattr("bot.settings._PIPE_SECONDS", 0.2)
    with pipe.open("r+b", buffering=0) as writer, pytest.raises(BadSettings, match=r"limit of 0\.2 s"):
        writer.write(b"DISCORD_TOKEN=half")
        load_settings({}, pipe)
    assert ["Waiting" in message for message in caplog.messages] == [True]


def test_a_link_to_the_null_device_is_an_empty_file(tmp_path):
    (tmp_path / ".env").symlink_to(os.devnull)
    assert load_settings({}, tmp_path / ".env") == Settings()


@pytest.mark.parametrize("typed", ["America/New_York", "america/new_york", '"America/New York"'])
def test_a_zone_is_read_in_any_case(load, typed):
    assert load(f"PSTRO_TIME_ZONE={typed}").time_zone.key == "America/New_York"


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Europe/Warsow", "Europe/Warsaw"),
        ("Europa/Warszawa", "Europe/Warsaw"),
        ("Warszawa", "Europe/Warsaw"),
        ("Warsaw", "Europe/Warsaw"),
        ("Europe-Warsaw", "Europe/Warsaw"),
        ("Port-au-Prince", "America/Port-au-Prince"),
        ("Canada/Toronto", "America/Toronto"),
        ("UTCC", "UTC"),
        ("Tokio", "Asia/Tokyo"),
        ("Eruope/Warsaw", "Europe/Warsaw"),
        ("Europe/Lodnon", "Europe/London"),
        ("Poland/Warsaw", "Europe/Warsaw"),
        ("America/NewYork", "America/New_York"),
        ("Los Angeles", "America/Los_Angeles"),
    ],
)
def test_a_misspelt_zone_gets_the_right_one_suggested(load, typed, meant):
    with pytest.raises(BadSettings, match=f"^PSTRO_TIME_ZONE .* Did you mean {meant}\\?$"):
        load(f"PSTRO_TIME_ZONE={typed}")


@pytest.mark.parametrize(
    "typed",
    [
        "GMT+2",
        "UTC+1",
        "CEST",
        "Europe/Krakow",
        "America/Boston",
        "England",
        "America/Portland",
        "Australia/Eastern",
        "localtime",
        "+01:00",
        "../../etc/passwd",
        "zone.tab",
        "abc.DEF-1_2.ghi",
    ],
)
def test_what_is_no_zone_gets_an_example_and_no_guess(load, typed):
    with pytest.raises(BadSettings, match=r"^PSTRO_TIME_ZONE must be a time zone, .* such as \S+$"):
        load(f"PSTRO_TIME_ZONE={typed}")


def test_the_systems_link_to_its_own_zone_is_no_zone_in_any_folder(load, monkeypatch):
    monkeypatch.setattr("bot.time_zones.available_timezones", lambda: {"UTC", "build/etc/localtime"})
    with pytest.raises(BadSettings, match="must be a time zone"):
        load("PSTRO_TIME_ZONE=localtime")


async def test_zones_work_on_a_system_that_has_none(tmp_path):
    async with open_host(tmp_path) as host:  # a fresh process, which has yet to look for them
        _, printed = await host.run("check", PSTRO_TIME_ZONE="Europe/Warsaw", PYTHONTZPATH="")
    assert "time zone is Europe/Warsaw" in printed
