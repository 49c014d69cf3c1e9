"""What may be used once is used once, whichever way it has been copied."""

import copy
import errno
import os
import pickle
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

import groupsig
from groupsig.core import files
from groupsig.schemes.common.credentials import showings

VALUES = {"age": 30}
SCHEME = groupsig.scheme("uprove", "toy")


@pytest.fixture(scope="module")
def issuer():
    return SCHEME.setup(list(VALUES))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "ticket [1].json"


def is_refused(credential):
    try:
        credential.show()
    except groupsig.TokenError:
        return True
    return False


def as_another_process():
    showings._shown.clear()


@pytest.mark.parametrize(
    "copied",
    [
        copy.copy,
        copy.deepcopy,
        lambda credential: pickle.loads(pickle.dumps(credential)),
        lambda credential: SCHEME.decode_credential(bytes(credential)),
    ],
)
def test_copies_count_as_one(issuer, copied):
    credential = issuer.issue(VALUES)
    copies = [credential, *(copied(credential) for _ in range(3))]
    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(is_refused, copies)) == [False, True, True, True]
    assert len(set(map(bytes, copies))) == 1


def test_accepting_twice_gives_no_second_showing(issuer):
    issuance = issuer.begin(VALUES)
    application = issuer.public_key.apply(issuance.offer)
    answer = issuance.answer(application.request)
    assert [is_refused(application.accept(answer)) for _ in range(2)] == [False, True]


@pytest.mark.parametrize("name", ["uprove", "i2pa"])
@pytest.mark.parametrize("linkable", [False, True])
@pytest.mark.parametrize("first", ["the saved one", "a loaded one"])
def test_the_file_records_a_showing(path, name, linkable, first):
    params = replace(groupsig.scheme(name, "toy").params, name="mine")
    issuer = groupsig.scheme(name, params).setup(list(VALUES))
    groupsig.save(saved := issuer.issue(VALUES), path)
    earlier = groupsig.load(path)
    (saved if first == "the saved one" else groupsig.load(path)).show(linkable=linkable)
    as_another_process()
    assert is_refused(later := groupsig.load(path))
    assert is_refused(earlier)
    assert issuer.public_key.verify(later.show(["age"], linkable=True)) == VALUES
    assert list(path.parent.iterdir()) == [path]
    assert os.name != "posix" or stat.S_IMODE(path.stat().st_mode) == 0o600


def test_of_processes_that_loaded_one_file_one_shows(issuer, path):
    groupsig.save(issuer.issue(VALUES), path)
    code = "import sys, groupsig; c = groupsig.load(sys.argv[1]); print(); input(); c.show()"
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    command = [sys.executable, "-u", "-c", code, str(path)]
    with subprocess.Popen(command, **pipes) as a, subprocess.Popen(command, **pipes) as b:
        for process in (a, b):
            process.stdout.readline()
        for process in (a, b):
            process.stdin.write(b"\n")
            process.stdin.flush()
        errors = sorted(process.communicate()[1] for process in (a, b))
    assert sorted([a.returncode, b.returncode]) == [0, 1]
    assert any(b"TokenError" in error for error in errors)


def test_a_stale_credential_does_not_unmark_its_file(issuer, path):
    groupsig.save(stale := issuer.issue(VALUES), path)
    groupsig.load(path).show()
    as_another_process()
    with pytest.raises(groupsig.OutputError, match="it has been shown"):
        groupsig.save(stale, path)


def test_the_mark_follows_a_credential_into_its_kept_copy(issuer, path):
    credentials = [issuer.issue(VALUES) for _ in range(3)]
    for credential in credentials:
        groupsig.save(credential, path)
    for credential in credentials[:2]:
        credential.show()
    as_another_process()
    assert [is_refused(groupsig.load(kept)) for kept in path.parent.glob("*.bak")] == [True, True]
    assert not is_refused(groupsig.load(path))


def test_a_read_only_file_stops_a_showing_and_spends_nothing(issuer, path, monkeypatch):
    def read_only(path):  # a mode would not stop root
        raise PermissionError(errno.EACCES, "Permission denied")

    groupsig.save(credential := issuer.issue(VALUES), path)
    before = path.read_bytes()
    with monkeypatch.context() as patch:
        patch.setattr(files, "check_replaceable", read_only)
        with pytest.raises(groupsig.OutputError, match="Make it writable"):
            credential.show()
        groupsig.load(path).show(linkable=True)
    assert path.read_bytes() == before
    as_another_process()
    assert not is_refused(credential)


def test_a_file_that_has_gone_is_not_made_again(issuer, path):
    groupsig.save(credential := issuer.issue(VALUES), path)
    path.unlink()
    assert [is_refused(credential), is_refused(credential), path.exists()] == [False, True, False]


def test_a_credential_that_never_links_leaves_its_file_alone(path):
    groupsig.save(groupsig.scheme("bbs", "toy").setup(list(VALUES)).issue(VALUES), path)
    before = path.read_bytes()
    assert not any(is_refused(groupsig.load(path)) for _ in range(2))
    assert path.read_bytes() == before


def test_a_seeded_cell_runs_again(path):
    for _ in range(3):
        rng = groupsig.seeded(1)
        groupsig.save(SCHEME.setup(list(VALUES), rng=rng).issue(VALUES, rng=rng), path)
        assert not is_refused(groupsig.load(path))


def test_a_forked_issuer_does_not_answer_its_parents_offer(issuer, monkeypatch):
    issuance = issuer.begin(VALUES)
    application = issuer.public_key.apply(issuance.offer)
    with monkeypatch.context() as patch:
        patch.setattr(os, "getpid", lambda: -1)
        with pytest.raises(groupsig.ProtocolError, match="forked"):
            issuance.answer(application.request)
    application.accept(issuance.answer(application.request))
