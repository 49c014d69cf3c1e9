"""Claims O1 to O8, on this machine, on imported devices and on the published times."""

from collections.abc import Callable, Iterator

import pandas as pd

from groupsig.bench import curve_operations
from groupsig.bench.classical import RSA_DECRYPT, RSA_ENCRYPT
from groupsig.bench.curve_operations import PAIRING
from groupsig.papers import published
from groupsig.papers.ometov.figures import pairing_boards
from groupsig.papers.ometov.plan import NAME
from groupsig.papers.ometov.results import RSA, SYMMETRIC, TYPE_A, UNSTATED, placed
from groupsig.papers.rounds import TUNED
from groupsig.papers.verdicts import (
    Finding,
    every,
    judge,
    may_decide,
    subject,
    with_gaps,
)
from groupsig.report.content import Claim
from groupsig.report.formats import number
from groupsig.report.series import as_series, has_purpose
from groupsig.report.times import Outcome, Time, faster, versus

# The paper's words have no numbers. These are groupsig's readings, and each claim states its own.
_FAR_SLOWER = 10
_SEVERAL_MS = 10
_HUNDREDS_OF_MS, _FEW_SECONDS = 200, 10_000
_SEVERAL_ORDERS = 100

_DESKTOP = "Core2 Quad Q6600"  # the one published device that is neither a phone nor a board
_OTHER_OPERATIONS = (curve_operations.G1_MUL, curve_operations.G2_MUL, curve_operations.G1_ADD)

Times = dict[tuple[str, str], Time]  # by operation and size
Tested = tuple[list[Outcome], list[str], str]  # each part's outcome and numbers, and the gist
Test = Callable[[Times], Tested]


def claims(timings: pd.DataFrame) -> list[Claim]:
    """A verdict on each claim, with the numbers behind it."""
    timings = as_series(timings)
    found = placed(timings)
    found = found[(found["status"] == "ok") & ~has_purpose(found, TUNED)]
    openssl = (found["implementation"] == "cryptography") & found["canonical_operation"].isin(RSA)
    elsewhere = (found["origin"] == "measured") | (found["device"] == _DESKTOP)
    judged = [
        _judged(
            "O1",
            "RSA decryption is far slower than encryption.",
            _decryption_is_far_slower,
            found,
            openssl,
            f"“Far” is read as {_FAR_SLOWER} times or more. {_watch(found)} OpenSSL's RSA is "
            "optimised and the paper's is not, so it is not counted.",
        ),
        _judged(
            "O2",
            "Classical primitives (SHA-2, AES, RSA) take only several milliseconds.",
            _takes_several_ms,
            found,
            openssl,
            f"“Several” is read as at most {_SEVERAL_MS} ms. The paper's own times count too, "
            "and OpenSSL's optimised RSA does not.",
        ),
        _judged(
            "O3",
            "On handheld and IoT devices a pairing takes from several hundred milliseconds to a "
            "few seconds.",
            _pairing_is_in_range,
            found,
            elsewhere | (found["source"] == NAME),  # the paper cannot confirm itself
            f"The range is read as {_HUNDREDS_OF_MS} ms to {_FEW_SECONDS // 1000} s. groupsig "
            "cannot tell whether an imported device is of that kind. The paper quotes that "
            f"{published.prose(NAME)['statement']['galaxy-s-pairing']}, an older phone.",
            _in_the_atlas(),
            main=True,
        ),
        _judged(
            "O4",
            "Symmetric pairings are usually faster than asymmetric ones.",
            _type_a_is_faster,
            found,
            None,
            "This sets type A against type D, at about 80 bits of strength, and is stricter than "
            "“usually”: one clear exception refutes it. It says nothing of today's strengths, at "
            "which type A needs a far larger field.",
        ),
        _judged(
            "O5",
            "A pairing takes several orders of magnitude longer than the other curve operations.",
            _pairing_dwarfs_the_rest,
            found,
            None,
            f"“Several orders” is read as {_SEVERAL_ORDERS} times or more. G1 add is one addition "
            "of points, and G1 mul and G2 mul are scalar multiplications.",
        ),
        judge(
            "O6",
            "The Edison pairs fastest on type A; the iPhone 4s sometimes beats the iPhone 6; "
            "hashing is hardware-assisted on all nine devices.",
            [],
            "These are about the paper's own devices, which were not at hand. Values typed in "
            "from its figures are drawn, and can be read against the first two.",
            untested="The paper's own devices were not at hand",
        ),
        _judged(
            "O7",
            "It pays for an IoT device to do only basic curve operations, and offload pairings.",
            _offloading_pays,
            found,
            elsewhere,
            "It is taken to pay if a pairing takes longer than a multiplication in G1, the "
            "costliest operation that the device keeps. Communication is not counted.",
        ),
        judge(
            "O8",
            "Wearables have reached the power of a two-year-old phone, and the Raspberry Pi is "
            "slower than the Edison.",
            [],
            "The paper's text gives too few times of these devices to compare them.",
            untested="The paper's own devices were not at hand",
        ),
    ]
    return with_gaps(judged, timings, NAME, timed="O1 O2 O4 O5", on_curves="O4 O5")


def _in_the_atlas() -> str:
    found = pairing_boards().query("size == 'fp254bnb' and operation == 'pairing'")
    first, *_, last = (
        f"{Time.of(r)} on {r['device']}" for _, r in found.sort_values("value").iterrows()
    )
    return f"Not counted: in the atlas, a pairing on the newer BN254 takes from {first} to {last}."


def _judged(
    id: str,
    claim: str,
    test: Test,
    found: pd.DataFrame,
    aside: "pd.Series[bool] | None",
    *remarks: str,
    main: bool = False,
) -> Claim:
    """The series that are `aside`, modelled or interpreted are reported, and decide nothing."""
    counts = may_decide(found) if aside is None else may_decide(found) & ~aside
    findings, others = (list(_tested(found[which], test)) for which in (counts, ~counts))
    return judge(id, claim, findings, *remarks, aside=others, main=main, varying="device")


def _tested(found: pd.DataFrame, test: Test) -> Iterator[Finding]:
    for label, rows in found.groupby("series", sort=False):
        rows = rows.drop_duplicates(["canonical_operation", "size"])
        times = {(r["canonical_operation"], r["size"]): Time.of(r) for _, r in rows.iterrows()}
        outcomes, numbers, gist = test(times)
        if outcomes:
            where = subject(str(label), rows["origin"].iloc[0])
            yield Finding(where, every(outcomes), "; ".join(numbers), gist)


def _times_as_long(slow: Time, fast: Time, factor: float) -> tuple[Outcome, str]:
    """Whether `slow` is at least `factor` times `fast`, and how many times it is."""
    holds, exact = faster(fast, slow, factor), slow.exact and fast.exact
    if not fast.high or (holds is None and not exact):
        return None, "an unknown number of times"
    if holds or exact:
        return holds, f"{'' if exact else 'over '}{number(slow.low / fast.high)} times"
    return holds, f"under {number(slow.high / fast.low)} times"


def _telling(outcomes: list[Outcome], texts: list[str]) -> str:
    """The text of the first part that has the outcome of the whole."""
    return texts[outcomes.index(every(outcomes))] if outcomes else ""


def _named(operation: str, size: str) -> str:
    return operation if size == UNSTATED else f"{operation} {size}"


def _decryption_is_far_slower(times: Times) -> Tested:
    outcomes, numbers = [], []
    for (operation, size), decrypt in times.items():
        if operation == RSA_DECRYPT and (encrypt := times.get((RSA_ENCRYPT, size))):
            holds, factor = _times_as_long(decrypt, encrypt, _FAR_SLOWER)
            outcomes.append(holds)
            pair = f"{decrypt} to decrypt and {encrypt} to encrypt"
            numbers.append(f"{_named('RSA', size)} takes {pair}, {factor} as long")
    return outcomes, numbers, _telling(outcomes, numbers)


def _watch(found: pd.DataFrame) -> str:
    """The paper's text names the watch in one way for encryption, and in another for decryption."""
    own = found[found["source"] == NAME].set_index(["device", "canonical_operation"])["value"]
    factor = own["Sony SmartWatch 3", RSA_DECRYPT] / own["a smart watch", RSA_ENCRYPT]
    return f"If the paper's “smart watch” is its Sony, the factor there is {factor:.3g}."


def _takes_several_ms(times: Times) -> Tested:
    classic = {key: time for key, time in times.items() if key[0] in RSA + SYMMETRIC}
    slowest = sorted(classic, key=lambda key: classic[key].high)[-1:]
    numbers = [f"the slowest is {_named(*key)} at {classic[key]}" for key in slowest]
    outcomes = [time.at_most(_SEVERAL_MS) for time in classic.values()]
    if any(op == RSA_ENCRYPT and (RSA_DECRYPT, size) not in classic for op, size in classic):
        return [*outcomes, None], [*numbers, "decryption was not timed"], ""
    return outcomes, numbers, ""


def _pairing_is_in_range(times: Times) -> Tested:
    pairings = {size: time for (operation, size), time in times.items() if operation == PAIRING}
    outcomes = [
        every([_reversed(time.at_most(_HUNDREDS_OF_MS)), time.at_most(_FEW_SECONDS)])
        for time in pairings.values()
    ]
    gists = [f"a pairing on {size} takes {time}" for size, time in pairings.items()]
    numbers = [f"{size} {time}" for size, time in pairings.items()]
    return outcomes, numbers, _telling(outcomes, gists)


def _reversed(outcome: Outcome) -> Outcome:
    return not outcome if isinstance(outcome, bool) else outcome


def _type_a_is_faster(times: Times) -> Tested:
    others = {size: time for (operation, size), time in times.items() if operation == PAIRING}
    type_a = others.pop(TYPE_A, None)
    if type_a is None:
        return [], [], ""
    listed = ", ".join(f"{size} {time}" for size, time in others.items())
    outcomes = [faster(type_a, time) for time in others.values()]
    gists = [f"type A pairs in {type_a}, {versus(type_a, t)} {size}" for size, t in others.items()]
    return outcomes, [f"{TYPE_A} {type_a} against {listed}"], _telling(outcomes, gists)


def _offloading_pays(times: Times) -> Tested:
    factors = {
        size: _times_as_long(pairing, times[curve_operations.G1_MUL, size], 1)
        for (operation, size), pairing in times.items()
        if operation == PAIRING and (curve_operations.G1_MUL, size) in times
    }
    outcomes = [holds for holds, _ in factors.values()]
    numbers = [
        f"a pairing on {size} takes {factor} as long as a multiplication in G1"
        for size, (_, factor) in factors.items()
    ]
    return outcomes, numbers, _telling(outcomes, numbers)


def _pairing_dwarfs_the_rest(times: Times) -> Tested:
    outcomes, numbers, gists = list[Outcome](), [], []
    for (operation, size), pairing in times.items():
        factors = {
            other: _times_as_long(pairing, times[other, size], _SEVERAL_ORDERS)
            for other in _OTHER_OPERATIONS
            if operation == PAIRING and (other, size) in times
        }
        if factors:
            outcomes += [holds for holds, _ in factors.values()]
            gists += [
                f"a pairing on {size} takes {n} as long as a {op}" for op, (_, n) in factors.items()
            ]
            if factors.keys() == {curve_operations.G1_ADD}:  # that alone cannot confirm it
                outcomes.append(None)
                gists.append("only an addition was timed beside the pairing")
            listed = ", ".join(f"{factor} {other}" for other, (_, factor) in factors.items())
            numbers.append(f"on {size} a pairing is {listed}")
    gist = _telling(outcomes, gists)
    met = [
        text.partition(" as long as a ")[2]
        for holds, text in zip(outcomes, gists, strict=True)
        if holds
    ]
    if met and every(outcomes) is False:
        gist += f"; it holds only against {' and '.join(dict.fromkeys(met))}"
    return outcomes, numbers, gist
