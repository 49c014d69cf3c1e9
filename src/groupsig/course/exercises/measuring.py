"""Exercises on measuring: lesson 8b. The samples and the clock here are made up for the purpose."""

from itertools import product
from numbers import Real
from typing import Any

from groupsig.core.randomness import Rng
from groupsig.course.exercises.hints import Answer, equals, exercise, expect, integer


def _number(found: Any) -> float:
    expect(isinstance(found, Real), f"return a number, not {type(found).__name__}.")
    return round(float(found), 9)


@exercise("Say so when you report it: the median, after so many warm-up runs.")
def typical(answer: Answer, rng: Rng) -> None:
    slips = {
        20: "that is a mean, which the one slow run has dragged up. Take the median.",
        7: "the warm-up runs are still in. Drop them before anything else.",
        80: "that is the middle of the list as it came. Sort it, or use statistics.median.",
        3: "that is the fastest run, and not the typical one.",
    }
    found = _number(answer([90, 40, 7, 3, 80, 4, 6], 2))
    equals(found, 6, f"it returns {found:g} for [90, 40, 7, 3, 80, 4, 6] with warmup = 2.", slips)
    found = _number(answer([5, 1, 2, 9], 0))
    equals(found, 3.5, f"it returns {found:g} for [5, 1, 2, 9]. Take the mean of the middle two.")


@exercise("Ten times the precision costs a hundred times the runs.")
def runs_needed(answer: Answer, rng: Rng) -> None:
    slips = {
        8: "that is √n. Square it.",
        16: "the margin has a factor 2 in it, which is squared too.",
        32: "the factor 2 is squared too.",
    }
    whole = "Round up with math.ceil."
    found = integer(answer(4.0, 1.0), whole)
    equals(found, 64, f"it returns {found} for s = 4 and a margin of 1. Solve for n.", slips)
    found = integer(answer(5.0, 3.0), whole)
    equals(
        found,
        12,
        f"it returns {found} for s = 5 and a margin of 3.",
        {11: f"11 is too few. {whole}"},
    )


@exercise("This is what the page on the phones does.")
def per_call(answer: Answer, rng: Rng) -> None:
    # Starting early and late in a tick, no batch that is too short ends near a tick by luck.
    for cost, start in product((0.01001, 0.01007, 0.01031, 0.37, 2.93), (1000.02, 1000.98)):
        now = [start]

        def work(cost: float = cost, now: list[float] = now) -> None:
            now[0] += cost
            expect(now[0] < 1000 + 10**6 * cost, "it makes over a million calls. Fewer will do.")

        def clock(now: list[float] = now) -> int:
            now[0] += 1e-6  # so that a loop that waits for a tick comes to an end
            return int(now[0])

        found = _number(answer(clock, work))
        calls = round((now[0] - start) / cost)
        expect(calls > 1, "one call is too short for this clock. Time many calls together.")
        total = calls * cost
        expect(found < total / 2 or total < 2, "that looks like a total. Divide by the calls.")
        hint = f"it returns {found:g} for work of {cost} ms. Let the batch last 100 ticks or more."
        expect(abs(found - cost) <= 0.02 * cost, hint)
