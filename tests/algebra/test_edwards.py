"""edwards25519 against OpenSSL's Ed25519, and the prime-order subgroup."""

import hashlib
import pickle

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

import groupsig
from groupsig.algebra import Edwards25519, ModularGroup, PrimeSubgroup, backend, eager_tables

p, q, d = Edwards25519.p, Edwards25519.q, Edwards25519.d
ARITHMETICS = [
    backend(name, coordinates=coordinates, method=method, tables=method == "fastest")
    for name in ("textbook", "gmpy2")
    for coordinates in ("affine", "mixed")
    for method in ("double-and-add", "naf", "fastest")
]


def encoded(x, y):
    return (y | (x & 1) << 255).to_bytes(32, "little")


@pytest.mark.parametrize("arithmetic", ARITHMETICS, ids=lambda a: a.label)
def test_public_keys_are_openssls(arithmetic):
    G = Edwards25519(arithmetic)
    for seed in (bytes(32), bytes(range(32)), b"\xff" * 32):
        k = int.from_bytes(hashlib.sha512(seed).digest()[:32], "little") & (2**254 - 8) | 2**254
        expected = Ed25519PrivateKey.from_private_bytes(seed).public_key().public_bytes_raw()
        with eager_tables():
            assert bytes(k * G.generator) == expected
        assert G.decode(expected) == k * G.generator
    P = 5 * G.generator
    assert (0 * P).is_identity
    assert (P - P).is_identity
    assert G.product((P, 3), (G.generator, -14), (G.identity, 9)) == G.generator


def test_the_papers_curve_is_misprinted():
    x, y = Edwards25519().generator.xy
    assert d == 37095705934669439343138083508754565189542113879843219016388785533085940283555
    assert (-(x**2) + y**2 - 1 - d * x**2 * y**2) % p == 0
    assert (x**2 + y**2 - 1 - d * x**2 * y**2) % p != 0


def test_decoding_refuses_all_but_the_subgroup():
    G = Edwards25519()
    x, y = G.generator.xy
    for data, cause in [
        (encoded(0, p - 1), "outside its subgroup"),  # T, of order 2
        (encoded(p - x, p - y), "outside its subgroup"),  # P + T
        (encoded(0, p + 1), "out of range"),  # the identity, not reduced
        (encoded(1, 1), "not on the curve"),  # the identity, with x = -0
        (encoded(0, 2), "not on the curve"),
        (bytes(31), "32 bytes"),
    ]:
        with pytest.raises(groupsig.DecodeError, match=cause):
            G.decode(data)
    assert G.decode(encoded(0, 1)).is_identity
    assert G.lift(encoded(p - x, p - y)) == 8 * G.generator
    assert G.lift(encoded(0, p - 1)) is None


def test_elements_survive_pickling():
    for element in (3 * Edwards25519().generator, PrimeSubgroup(23, 11).element(2)):
        assert pickle.loads(pickle.dumps(element)) == element


def test_subgroup_holds_exactly_the_elements_of_its_order():
    G, members = PrimeSubgroup(67, 11), []
    for y in range(68):
        try:
            members.append(int(G.decode(bytes([y]))))
        except groupsig.DecodeError:
            continue
    assert members == [y for y in range(1, 67) if pow(y, 11, 67) == 1]
    assert set(map(int, filter(None, map(G.lift, range(67))))) == set(members) - {1}
    assert G != ModularGroup(67)
    with pytest.raises(groupsig.ParameterError, match="divide p - 1"):
        PrimeSubgroup(67, 7)


def test_lifting_does_not_pass_off_a_wrong_length_as_no_point():
    with pytest.raises(groupsig.DecodeError, match="32 bytes, not 64"):
        Edwards25519().lift(bytes(64))
