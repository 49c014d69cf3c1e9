"""Wrong answers get no mark, and a hint that fits."""

from collections import Counter

import pytest

import groupsig
from groupsig import bench, timings
from groupsig.course import check, class_plot, refused


def counting(tag):
    def tally(key, ballots, election):
        first = {}
        for choice, sig in ballots:
            try:
                first.setdefault(tag(key, choice, sig, election), choice)
            except groupsig.GroupsigError:
                continue
        return Counter(first.values())

    return tally


def by_T4(key, choice, sig, election):
    key.verify(choice, sig, basename=election)
    return sig.T4


def unguarded(key, ballots, election):
    return Counter({key.pseudonym(*b, basename=election): b[0] for b in reversed(ballots)}.values())


@pytest.mark.parametrize(
    ("name", "answer", "hint"),
    [
        ("accepts", lambda *_: True, "True for a proof whose s was altered"),
        ("accepts", lambda *_: False, "False for an honest proof"),
        ("accepts", lambda *_: None, "not NoneType"),
        ("accepts", lambda P, X, R, c, s: s * P == R + x, "raised NameError"),  # noqa: F821
        ("extract", lambda c1, s1, c2, s2, q: (s1 - s2) / (c1 - c2), "pow(d, -1, q)"),
        ("extract", lambda c1, s1, c2, s2, q: (s1 - s2) * pow(c1 - c2, -1, q), "reduce"),
        ("extract", lambda c1, s1, c2, s2, q: (s1 - s2) // (c1 - c2), "not x"),
        ("is_product", lambda *_: True, "c = a + b"),
        ("decrypt", lambda sig, xi1, xi2: sig.T3 / sig.T1**xi1, "not the signer's A"),
        ("tally", lambda key, ballots, _: Counter(b[0] for b in ballots), "votes again"),
        ("tally", counting(lambda key, choice, sig, _: sig.T4.squared()), "does not verify"),
        ("tally", counting(by_T4), "compare pseudonyms"),
        ("tally", unguarded, "raises InvalidSignature"),
        ("ban", lambda key, m, sig, b: key.revoked_pseudonym(m, sig, basename=b), "troll is back"),
        ("ban", lambda *_: None, "return the entry"),
    ],
)
def test_a_wrong_answer(name, answer, hint):
    answer.__name__ = name
    mark = check(answer)
    assert not mark
    assert hint in repr(mark)


def test_a_renamed_function():
    def extracts(): ...

    with pytest.raises(groupsig.ParameterError, match="Did you mean 'extract'"):
        check(extracts)


def test_refused_fails_unless_the_block_does_and_for_that_reason(capsys):
    error = groupsig.InvalidSignature("nonce", "a replay")
    for reason in ("nonce", groupsig.CheckFailed):
        with refused(reason):
            raise error
        assert capsys.readouterr().out == "InvalidSignature: [nonce] a replay\n"
    for reason in ("basename", groupsig.Revoked):
        with pytest.raises(AssertionError, match="not by"), refused(reason):
            raise error
    with pytest.raises(AssertionError, match="went through"), refused():
        pass
    with pytest.raises(ZeroDivisionError), refused():
        _ = 1 / 0


def test_the_class_plot_has_each_readable_file(tmp_path):
    with pytest.raises(groupsig.TimingFileError, match="no readable"):
        class_plot(tmp_path)
    rows = bench.run("bls", params="toy", operations=["sign"], runs=3, device="my-laptop")
    for name in ("ann.csv", "ben.CSV"):  # neither has changed the device's name
        timings.write(rows, tmp_path / name)
    (tmp_path / "cat.csv").touch()
    with pytest.warns(UserWarning, match=r"cat\.csv"):
        text = class_plot(tmp_path).frame.to_csv()
    assert "ann" in text
    assert "ben" in text
