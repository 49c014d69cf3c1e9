"""Compiled code comes only when needed and only from a sound source. Failures cost only speed."""

import os
import subprocess
import sys
from textwrap import dedent

import pytest

from groupsig.algebra.backends import is_installed

pytestmark = pytest.mark.skipif(not is_installed("llvm"), reason="llvm is not installed")
posix = pytest.mark.skipif(os.name != "posix", reason="it needs owners, modes or fork")

START = """
import os, pickle, sys, threading, warnings
import groupsig.schemes
from groupsig.algebra import *
from groupsig.algebra.backends.compiled import store

children, compile_once = [], store._compile
store._compile = lambda *job: children.append(job) or compile_once(*job)

def multiply(name="p256", choice=None):
    group = CurveGroup(curve(name), choice)
    assert group.generator ** 3**99 == CurveGroup(curve(name), "textbook").generator ** 3**99
    return group.backend.name
"""
ONCE = "print(multiply(), len(children))"


@pytest.fixture
def run(tmp_path):
    def run(script, **variables):
        env = {**os.environ, "GROUPSIG_CACHE": str(tmp_path), **variables}
        command = [sys.executable, "-c", START + dedent(script)]
        done = subprocess.run(command, env=env, input="", capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip() + done.stderr

    return run


@pytest.fixture
def stored(run, tmp_path):
    assert run(ONCE) == "llvm 1"
    (file,) = (tmp_path / "compiled").iterdir()
    return file


def test_listing_backends_and_choosing_schemes_compiles_nothing(run, tmp_path):
    script = """
    warnings.simplefilter("ignore", groupsig.LinkabilityWarning)
    for name in groupsig.schemes.names():
        for params in groupsig.scheme(name).parameter_sets.values():
            repr(groupsig.scheme(name, params.name)), installed_backends(*params.groups_needed)
    BNCurve("own", z=2**62 - 2**54 + 2**44, b=5, beta=-5, xi=(0, 1), twist="D")
    print(backend().label, "llvmlite" in sys.modules, len(children))
    """
    assert run(script) == "llvm False 0"
    assert not any(tmp_path.iterdir())


def test_a_second_process_compiles_nothing(run, stored):
    assert run(ONCE) == "llvm 0"


def test_a_damaged_file_is_replaced(run, stored):
    good = stored.read_bytes()
    middle = len(good) // 2
    for bad in (b"", good[:middle], good[:middle] + bytes([good[middle] ^ 1]) + good[middle + 1 :]):
        stored.write_bytes(bad)
        assert run(ONCE) == "llvm 1"
        assert stored.read_bytes() == good


def test_sound_code_for_another_curve_or_processor_is_not_run(run, stored):
    assert run("print(multiply('p224'))") == "llvm"
    assert run(ONCE, GROUPSIG_PORTABLE="1") == "llvm 1"
    others = set(stored.parent.iterdir()) - {stored}
    assert len(others) == 2
    for other in others:
        stored.write_bytes(other.read_bytes())
        assert run(ONCE) == "llvm 1"
    script = """
    here, name = store.host(), next(store._folder().glob(sys.argv[0])).name[:24]
    code = store._read(name)
    store.host = lambda: here._replace(cpu="another")
    print(bool(code), store._read(name), store._unsealed(name, open(sys.argv[1], "rb").read()))
    """
    assert run(f"sys.argv = {[stored.name, str(stored)]}" + dedent(script)) == "True None None"


@posix
def test_a_cache_that_others_can_write_to_is_not_used(run, stored):
    stored.chmod(0o666)
    assert run(ONCE) == "llvm 1"
    stored.parent.chmod(0o777)
    assert run(ONCE) == "llvm 1"
    stored.parent.chmod(0o700)
    assert run("os.geteuid = lambda: os.getuid() + 1\n" + ONCE) == "llvm 1"
    assert run(ONCE) == "llvm 0"


def test_a_cache_that_cannot_be_written_costs_only_time(run, tmp_path):
    (tmp_path / "compiled").write_text("a file is in the way")
    assert run("multiply()\n" + ONCE) == "llvm 1"


def test_the_cache_keeps_only_its_newest_files(run, stored):
    os.utime(stored, (1, 1))
    run("store.MAX_FILES = 1; multiply('p224')")
    assert len(list(stored.parent.iterdir())) == 1
    assert not stored.exists()


WRONG_CODE = """
from groupsig.algebra.backends.compiled.field import Leaves
Leaves.sub = Leaves.add
"""


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ("import os; os._exit(139)", "its self-test ended with status 139"),
        (WRONG_CODE, "the compiled code failed its self-test"),
        ("import sys; sys.modules['llvmlite'] = None", "llvmlite"),
    ],
    ids=["crash", "wrong result", "broken wheel"],
)
def test_a_failed_self_test_leaves_the_work_to_gmpy2(run, tmp_path, fault, reason):
    script = f"""
    store._CHILD = store._CHILD.replace("job =", {fault + chr(10)!r} + "job =")
    scheme = groupsig.scheme("ecc-daa", "fp254bnb")
    with warnings.catch_warnings(record=True) as caught:
        print(multiply(), multiply("p224"), len(children), "llvmlite" in sys.modules)
        manager = scheme.setup()
        manager.public_key.verify(b"m", manager.join("alice").sign(b"m"))
    print(scheme.backend.label, *installed_backends())
    print(*(warning.message for warning in caught), sep="\\n")
    try:
        backend("llvm")
    except groupsig.Unsupported as error:
        print(error)
    """
    used, labels, warning, refusal = run(script).splitlines()
    assert (used, labels) == ("gmpy2 gmpy2 1 False", "gmpy2 gmpy2 textbook")
    assert "so the slower gmpy2 is used" in warning
    assert reason in warning
    assert reason in refusal
    assert not any((tmp_path / "compiled").iterdir())


def test_a_curve_that_fails_after_another_has_worked_is_refused_and_not_mislabelled(run):
    script = """
    multiply()
    python, sys.executable = sys.executable, os.devnull
    try:
        groupsig.scheme("ecc-daa", "fp254bnb").setup()
    except groupsig.Unsupported as error:
        print(str(error).rpartition("; ")[2])
    sys.executable = python
    print(multiply("p224"), multiply(), backend().label)
    """
    assert run(script).splitlines() == ["try again, or use backend='gmpy2'", "llvm llvm llvm"]


def test_threads_share_one_compilation_and_one_table(run):
    script = """
    from concurrent.futures import ThreadPoolExecutor
    sys.setswitchinterval(1e-5)
    with ThreadPoolExecutor(8) as pool:
        g, *_ = pool.map(lambda _: PairingGroups(pairing_curve("toy"), "llvm"), range(8))
        plain = PairingGroups(pairing_curve("toy"), "gmpy2")
        f = plain.pair(plain.P1, plain.P2)
        found = list(pool.map(lambda k: g.pair(k * g.P1, 3 * g.P2), range(400)))
    print(found == [f ** (3 * k) for k in range(400)], len(children))
    """
    assert run(script) == "True 1"


@posix
def test_a_fork_works_even_while_another_thread_compiles(run):
    script = """
    import signal, time
    warnings.simplefilter("ignore", DeprecationWarning)
    thread = threading.Thread(target=multiply)
    thread.start()
    while not children:
        time.sleep(0.01)
    if (pid := os.fork()) == 0:
        signal.alarm(300)
        os._exit(0 if multiply() == multiply("p224") == "llvm" else 1)
    thread.join()
    print(os.waitpid(pid, 0)[1])
    """
    assert run(script) == "0"


def test_pickles_open_in_another_process_with_or_without_llvmlite(run, tmp_path):
    file = str(tmp_path / "pickled")
    run(f"""
    g = PairingGroups(pairing_curve("fp254bnb"))
    manager = groupsig.scheme("ecc-daa", "fp254bnb").setup()
    with eager_tables():
        things = g.P1, 5 * g.P2, g.pair(5 * g.P1, g.P2), manager.join("alice"), manager.public_key
    open({file!r}, "wb").write(pickle.dumps(things))
    """)
    script = f"""
    P, Q, f, member, key = pickle.loads(open({file!r}, "rb").read())
    key.verify(b"m", bytes(member.sign(b"m")))
    print(P.group.backend.name, PairingGroups(pairing_curve("fp254bnb")).pair(P, Q) == f)
    """
    assert run(script) == "llvm True"
    assert run("sys.modules['llvmlite'] = None" + dedent(script)) == "gmpy2 True"
