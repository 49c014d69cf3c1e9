"""Logs as a serial monitor saves them, with the system's own lines among the program's."""

import pytest

from groupsig import timings
from groupsig.core.errors import GroupsigError

START_UP = """\
ets Jun  8 2016 00:22:57

rst:0x1 (POWERON_RESET),boot:0x13 (SPI_FAST_FLASH_BOOT)
configsip: 0, SPIWP:0xee
clk_drv:0x00,q_drv:0x00,d_drv:0x00,cs0_drv:0x00,hd_drv:0x00,wp_drv:0x00
mode:DIO, clock div:2
load:0x3fff0030,len:7000
entry 0x40080640
I (29) boot: ESP-IDF v5.1 2nd stage bootloader
I (40) boot.esp32: SPI Speed      : 40MHz
I (68) boot:  0 nvs              WiFi data        01 02 00009000 00006000
I (210) cpu_start: cpu freq: 160000000 Hz
I (250) heap_init: At 3FFAE6E0 len 00001920 (6 KiB): DRAM
"""
CRASH = """\
Guru Meditation Error: Core  0 panic'ed (LoadProhibited). Exception was unhandled.

Core  0 register dump:
PC      : 0x400d1234  PS      : 0x00060330  A0      : 0x800d5678  A1      : 0x3ffb1f00
A2      : 0x00000000  A3      : 0x00000001  A4      : 0x00000002  A5      : 0x00000003

Backtrace: 0x400d1234:0x3ffb1f00 0x400d5678:0x3ffb1f20

Rebooting...
"""
NOISE = "I (460) wifi: state: init -> auth (b0)\n"
LAYOUTS = {
    "csv": ["operation,time_ms", "sign,5", "sign,2", "sign,5", "verify,7"],
    "colon": ["sign: 5 ms", "sign: 2 ms", "sign: 5 ms", "verify: 7 ms"],
    "spaces": ["sign 5 ms", "sign 2 ms", "sign 5 ms", "verify 7 ms"],
}


def printed(lines, prefix):
    return "".join(f"{prefix.format(300 + i)}{line}\n" for i, line in enumerate(lines))


@pytest.mark.parametrize("prefix", ["", "I ({}) bench: ", "10:02:31.500 -> I ({}) my_app: "])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_system_s_lines_and_the_tag_are_left_out(layout, prefix, means):
    lines = LAYOUTS[layout]
    log = START_UP + printed(lines[:2], prefix) + NOISE + printed(lines[2:], prefix)
    assert means(log) == {"sign": (3, 4), "verify": (1, 7)}


@pytest.mark.parametrize("prefix", ["", "I ({}) bench: "])
@pytest.mark.parametrize("banner", [[], ["Signature benchmark"]])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_runs_before_and_after_a_crash_are_one_series(layout, banner, prefix, means, read):
    once = START_UP + printed(banner + LAYOUTS[layout], prefix)
    log = once + CRASH + once
    assert means(log) == {"sign": (6, 4), "verify": (2, 7)}
    line = once.count("\n") + 1
    assert f"line {line}: the program crashed" in str(timings.metadata(read(log)))


def test_samples_keep_the_numbers_of_their_lines(read):
    rows = read(START_UP + printed(LAYOUTS["colon"], "I ({}) bench: "))
    assert rows["line"].tolist() == [14, 15, 16, 17]


@pytest.mark.parametrize("schemes", [["canard"], ["canard", "isshiki"]])
def test_a_tag_that_names_a_scheme_stays(schemes, read):
    log = "".join(printed(LAYOUTS["colon"], f"I ({{}}) {scheme}: ") for scheme in schemes)
    found = timings.match(timings.summary(read(log)))
    assert found[["canonical_scheme", "canonical_operation"]].to_numpy().tolist() == [
        [scheme, operation] for scheme in schemes for operation in ("sign", "verify")
    ]


def test_a_program_may_time_what_the_system_has_a_tag_for(means):
    assert means(printed(["boot: 5 ms", "boot: 2 ms", "boot: 5 ms"], "I ({}) ")) == {"boot": (3, 4)}


def test_tables_under_different_titles_stay_apart(means):
    table = "operation,time_ms\nsign,5\nsign,2\nsign,5\n"
    assert len(means(f"Cold\n{table}Warm\n{table}")) == 2


@pytest.mark.parametrize("failure", ["sign failed", "sign not enough RAM"])
def test_a_failed_run_is_not_taken_for_a_banner(failure, read):
    with pytest.raises(GroupsigError, match="line 2: spaces do not split"):
        read(f"sign 5 ms\n{failure}\nsign 2 ms\nsign 5 ms\n")
