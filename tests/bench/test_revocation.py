import pytest

import groupsig
from groupsig import bench
from groupsig.bench import revocation
from groupsig.bench.signatures import Workload
from groupsig.schemes import PublicKey


def tasks(name, lengths):
    workload = Workload(groupsig.scheme(name, "toy"), None, groupsig.seeded(1))
    return revocation.tasks(workload, workload.task("verify", scheme=name), lengths)


@pytest.mark.parametrize(("name", "work"), [("boneh-shacham", "pairing"), ("canard", "modexp")])
def test_each_repeated_entry_costs_its_work_again(name, work):
    rows = bench.run(tasks(name, [2, 7]), runs=1, traced_runs=0, progress=False)
    counted = rows[(rows["unit"] == work) & rows["party"].isna()].set_index("operation")["value"]
    assert counted["verify (7 revoked)"] - counted["verify (2 revoked)"] == 5


def test_a_verifier_without_a_list_gets_no_task():
    assert tasks("bbs04", [2]) == []


def test_a_verifier_that_ignores_its_list_fails_the_check(monkeypatch):
    made = tasks("chen-li", [2])
    verify = PublicKey.verify
    monkeypatch.setattr(PublicKey, "verify", lambda *given, revoked, **more: verify(*given, **more))
    with pytest.raises(groupsig.CheckFailed, match="2 revoked"):
        bench.run(made, runs=1, progress=False)


@pytest.mark.parametrize(
    ("label", "length"),
    [("verify (16 revoked)", 16), ("Verify, 100 revoked", 100), ("batch verify (2 revoked)", None)],
)
def test_the_length_is_read_from_a_label(label, length):
    assert revocation.length_in(label) == length
