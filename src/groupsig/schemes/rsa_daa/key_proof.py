"""The proof that the Issuer's key is well formed. Chen, Page and Smart do not time it.

Were Z or S outside ⟨h⟩, then h^w would not hide A in T1, and the Issuer could trace signatures.
The prover knows the group's order, so only one-bit challenges are sound: lH rounds of six powers.
Recalled. A failed check raises `ProtocolError`.
"""

from itertools import product

from groupsig.algebra import ModularGroup, Residue, backend, is_prime
from groupsig.core.checks import abort_unless
from groupsig.core.randomness import Rng
from groupsig.core.tracing import step
from groupsig.schemes.rsa_daa.hashes import H_key
from groupsig.schemes.rsa_daa.keys import GroupKey, KeyProof, Trapdoor, order


def _statements(gpk: GroupKey) -> list[tuple[Residue, Residue]]:
    """Each (b, y) for which the Issuer knows an x with y = b^x."""
    # Hundreds of powers of three bases: these get tables, whatever is chosen for the protocols.
    Zn = ModularGroup(gpk.n, backend(gpk.Zn.backend, tables=True))
    g_prime, h, S = (Zn.element(int(b)).fixed() for b in (gpk.g_prime, gpk.h, gpk.S))
    return [(g_prime, gpk.g), (g_prime, gpk.h), (h, gpk.S), (h, gpk.Z), (S, gpk.R0), (S, gpk.R1)]


def _bits(c: int, lH: int) -> list[int]:
    return [c >> i & 1 for i in range(lH)]


@step("Prove Key", party="Issuer")
def prove_key(gpk: GroupKey, secret: Trapdoor, *, rng: Rng) -> KeyProof:
    """6·lH powers."""
    lH, m = gpk.params.lH, order(secret.p, secret.q)
    bases = [b for b, _ in _statements(gpk)] * lH

    t = [rng.between("t", 1, m + 1) for _ in bases]
    T = tuple(b**t_ij for b, t_ij in zip(bases, t, strict=True))
    c = H_key(gpk, gpk.PK, T)
    rounds = zip(t, product(_bits(c, lH), secret.x), strict=True)
    z = tuple((t_ij - c_i * x_j) % m for t_ij, (c_i, x_j) in rounds)
    return KeyProof(gpk, c, z)


@step("Check Key", party="Host")
def check_key(gpk: GroupKey, proof: KeyProof) -> None:
    """6·lH powers, once per key. Decoding has checked the lengths, and that ρ divides Γ - 1."""
    lH, Gamma, rho, arithmetic = gpk.params.lH, gpk.Gamma, gpk.rho, gpk.Zn.backend

    abort_unless(is_prime(rho, backend=arithmetic), "rho-prime", "ρ is not prime")
    abort_unless(is_prime(Gamma, backend=arithmetic), "Gamma-prime", "Γ is not prime")
    abort_unless((Gamma - 1) % rho**2 != 0, "rho-once", "ρ² divides Γ - 1")
    abort_unless(gpk.in_subgroup(gpk.gamma), "gamma-order", "γ does not have order ρ")

    abort_unless(len(proof.z) == 6 * lH, "key-proof-length", f"the proof needs {6 * lH} responses")
    rounds = zip(proof.z, product(_bits(proof.c, lH), _statements(gpk)), strict=False)
    T = tuple(b**z_ij * y if c_i else b**z_ij for z_ij, (c_i, (b, y)) in rounds)
    abort_unless(
        proof.c == H_key(gpk, gpk.PK, T),
        "key-proof",
        "the Issuer has not shown that its bases are well formed, so it might trace signatures",
    )
