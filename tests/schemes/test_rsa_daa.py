import hashlib
from dataclasses import replace

import pytest
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import padding, rsa

import groupsig
from groupsig import DecodeError, InvalidSignature, ParameterError, ProtocolError, Revoked
from groupsig.algebra import random_prime
from groupsig.algebra.backends.tables import Comb
from groupsig.core.messages import send
from groupsig.core.randomness import system_rng as rng
from groupsig.schemes import Member
from groupsig.schemes.common.roles import inner
from groupsig.schemes.rsa_daa import Parameters, endorsement, paper
from groupsig.schemes.rsa_daa.paper import JOINING, SIGNING, Credential, Platform, TpmKey
from groupsig.schemes.rsa_daa.parameters import SETS

MSG = b"a message"


@pytest.fixture(scope="module")
def manager():
    return groupsig.scheme("rsa-daa", "toy").setup(demo=True, rng=groupsig.seeded(1))


@pytest.fixture(scope="module")
def alice(manager):
    return manager.join("alice", rng=groupsig.seeded("alice"))


@pytest.fixture(scope="module")
def key(manager):
    return manager.public_key


@pytest.fixture(scope="module")
def gpk(key):
    return key.gpk


# The paper's sizes


@pytest.fixture(scope="module")
def full():
    """A trace of every step at 2048 bits, against one rogue."""
    draws = groupsig.seeded(2)
    manager = groupsig.scheme("rsa-daa").setup(demo=True, rng=draws)
    rogues = [manager.public_key.revoked_key(manager.join("leaked", rng=draws))]
    with groupsig.trace() as trace:
        member = manager.join("member", revoked=rogues, rng=draws)
        signature = member.sign(MSG, basename=b"shop", rng=draws)
        manager.public_key.verify(MSG, signature, basename=b"shop", revoked=rogues)
    return trace, member, signature


# Step: party, the exponents' nominal lengths modulo n (or the endorsement key), and modulo Γ.
NOMINAL = {
    "Join 1": ("Host", [], [1424]),
    "Join 2": ("TPM", [104, 104, 2128], [208, 208]),
    "Join 3": ("Issuer", [], [208]),
    "Join 4.a": ("TPM", [344, 344, 2368], [448]),
    "Join 4.b": ("Issuer", [17], []),
    "Join 4.c": ("Host", [], []),
    "Join 4.d": ("TPM", [], []),
    "Join 4.e": ("TPM", [2048], []),
    "Join 4.f": ("Host", [], []),
    "Join 4.g": ("Issuer", [160, 344, 344, 2368], [208, 160, 448]),
    "Join 5": ("Issuer", [2536, 2046], []),
    "Join 6.a": ("Host", [], []),
    "Join 6.b": ("Issuer", [2046], []),
    "Join 6.c": ("Host", [2536, 160, 2046, 368], []),
    "Join 7": ("Host", [], []),
    "Join 8": ("TPM", [], []),
    "Sign 1.a": ("Host", [], [1424]),
    "Sign 1.b": ("TPM", [], [208]),
    "Sign 2.a": ("Host", [2128, 2128, 368, 2128], []),
    "Sign 2.b": ("TPM", [], [208]),
    "Sign 3.a.i": ("TPM", [344, 344, 2776], [208]),
    "Sign 3.a.ii": ("Host", [360, 2737, 2368, 360, 2368, 360, 2737, 977, 2737], []),
    "Sign 3.b.i": ("Host", [], []),
    "Sign 3.b.ii": ("TPM", [], []),
    "Sign 3.c.i": ("TPM", [], []),
    "Sign 3.c.ii": ("Host", [], []),
    "Sign 4": ("Host", [], []),
    "Verify 1": (
        "Verifier",
        [160, 528, 344, 344, 2776, 2737, 160, 2368, 528, 2368, 528, 2737, 977, 2737],
        [160, 448],
    ),
    "Verify 2": ("Verifier", [], [208, 208]),
    "Verify 3": ("Verifier", [], [1424]),
    "Verify 4": ("Verifier", [], [208]),
}


def test_the_steps_are_those_of_table_1_in_order(full):
    ran = [(step.name, step.party) for step in full[0].steps]
    assert ran == [("Endorse", "Manufacturer"), *((n, row[0]) for n, row in NOMINAL.items())]


@pytest.mark.parametrize("name", NOMINAL)
def test_traced_exponents_are_within_their_nominal_lengths(full, name):
    (step,) = (step for step in full[0].steps if step.name == name)
    powers = [op for op in step.operations if op.name == "modexp"]
    for modulus, nominal in zip((2048, 1632), NOMINAL[name][1:], strict=True):
        traced = [op.bits for op in powers if op.modulus_bits == modulus]
        assert len(traced) == len(nominal)
        assert all(most - 16 < bits <= most for bits, most in zip(traced, nominal, strict=True))
    assert step.party != "TPM" or not any(op.joint for op in powers)


def test_a_signature_has_2835_bytes(full):
    assert len(bytes(full[2])) == 2835


def test_without_a_basename_zeta_is_a_short_power(full):
    with groupsig.trace() as trace:
        full[1].sign(MSG)
    (power,) = trace.steps[0].operations
    assert power.bits <= 208


# The equations, in plain integers


def xof(tag, bits, *fields):
    parts = [f"rsa-daa/{tag}".encode()]
    for field in fields:
        number = None if isinstance(field, bytes) else int(field)
        parts.append(
            field if number is None else number.to_bytes((number.bit_length() + 7) // 8 or 1)
        )
    data = b"".join(len(part).to_bytes(4) + part for part in parts)
    stream = b"".join(hashlib.sha256(i.to_bytes(4) + data).digest() for i in range(8))
    return int.from_bytes(stream[: bits // 8])


def test_a_verifier_in_plain_integers_agrees(alice, gpk):
    nonce = bytes(range(20))
    signature = alice.sign(MSG, basename=b"shop", nonce=nonce)
    zeta, T1, T2, N_V, c, nt, sv, sf0, sf1, se, see, sw, sew, sr, ser = map(
        int, signature.fields().values()
    )
    n, g_prime, g, h, S, Z, R0, R1, _, Gamma, rho = PK = list(map(int, gpk.PK))

    def product(modulus, *terms):
        result = 1
        for base, exponent in terms:
            result = result * pow(base, exponent, modulus) % modulus
        return result

    E = se + c * 2**367
    hats = (
        product(n, (Z, -c), (T1, E), (R0, sf0), (R1, sf1), (S, sv), (h, -sew)),
        product(n, (T2, -c), (g, sw), (h, E), (g_prime, sr)),
        product(n, (T2, -E), (g, sew), (h, see), (g_prime, ser)),
        product(Gamma, (N_V, -c), (zeta, sf0 + sf1 * 2**104)),
    )
    ch = xof("sign-h", 160, *PK, zeta, T1, T2, N_V, *hats, int.from_bytes(nonce))
    assert c == xof("sign-m", 160, xof("sign-t", 160, ch, nt), 1, MSG)
    assert zeta == pow(xof("base", 512 + 80, 1, b"shop"), (Gamma - 1) // rho, Gamma)
    tpm, cre = alice.key.tpm, alice.key.cre
    assert product(n, (int(cre.A), cre.e), (R0, tpm.f0), (R1, tpm.f1), (S, tpm.v)) == Z


def test_setup_join_and_signing_replay_from_their_draws():
    def run(draws):
        manager = groupsig.scheme("rsa-daa", "toy").setup(rng=draws)
        member = manager.join("alice", rng=draws)
        return bytes(manager), bytes(member), bytes(member.sign(MSG, rng=draws))

    with groupsig.trace() as trace:
        first = run(None)
    assert {"EK_p", "EK_q", "oaep_seed"} <= trace.draws().keys()
    assert run(groupsig.replay(trace.draws())) == first


@pytest.mark.parametrize(
    ("change", "rule"),
    [
        ({"le": 360}, "le >"),
        ({"lv": 2400}, "lv >"),
        ({"lrho": 200}, "lrho"),
        ({"lf": 1, "lrho": 2}, "lf ≥ 16"),
        ({"lEK": 512}, "OAEP"),
    ],
)
def test_parameters_that_break_a_rule_are_refused(change, rule):
    with pytest.raises(ParameterError, match=rule):
        Parameters(name="mine", **change)


# The issuer's key


def test_a_host_checks_the_key_once():
    manager = groupsig.scheme("rsa-daa", "toy").setup(demo=True)
    with groupsig.trace() as trace:
        manager.join("first"), manager.join("second")
    assert trace.counts(step="Check Key")["modexp"] == 6 * 160 + 1


@pytest.mark.parametrize("tables", [False, True])
def test_the_key_proof_uses_tables_only_if_the_backend_does(tables, monkeypatch):
    used, multiply = [], Comb.multiply
    monkeypatch.setattr(Comb, "multiply", lambda *given: used.append(1) or multiply(*given))
    scheme = groupsig.scheme("rsa-daa", "toy", backend=groupsig.backend("textbook", tables=tables))
    scheme.setup(demo=True).join("alice")
    assert len(used) >= 2 * 960 if tables else not used


def test_an_issuer_cannot_prove_a_marked_key(only_rejects):
    gpk, secret = paper.RsaDaa(SETS["toy"], groupsig.backend()).choose_key(True, b"issuer", rng)
    marked = replace(gpk, Z=gpk.Zn.element(gpk.n - int(gpk.Z)))
    proof = marked.par.prove_key(marked, secret, rng=rng)
    only_rejects("key-proof", lambda: marked.par.check_key(marked, proof))


def test_a_join_needs_the_key_proof(manager):
    copy = groupsig.scheme("rsa-daa", "toy").decode_manager(bytes(manager))
    proof = copy.isk.proof
    for check, z in (("key-proof", (1, *proof.z[1:])), ("key-proof-length", proof.z[:-1])):
        copy.isk = replace(copy.isk, proof=replace(proof, z=z))
        with pytest.raises(ProtocolError, match=f"\\[{check}\\]"):
            copy.join("bob")


def pseudonym_group(gpk, rho, step, prime=True):
    """The key, with Γ = 1 modulo `step`, and a γ whose order divides ρ if Γ is prime."""
    Gamma = (2**511 // (2 * step) + 1) * 2 * step + 1
    while groupsig.algebra.is_prime(Gamma) != prime:
        Gamma += 2 * step
    ZGamma = groupsig.algebra.ModularGroup(Gamma)
    gamma = ZGamma.element(2) ** ((Gamma - 1) // rho)
    return replace(gpk, Gamma=Gamma, rho=rho, gamma=gamma)


@pytest.mark.parametrize("check", ["rho-prime", "Gamma-prime", "rho-once", "gamma-order"])
def test_a_host_refuses_a_bad_group_for_pseudonyms(manager, gpk, check):
    rho = gpk.rho
    bad = {
        "rho-prime": lambda: pseudonym_group(gpk, rho - 1, rho - 1),
        "Gamma-prime": lambda: pseudonym_group(gpk, rho, rho, prime=False),
        "rho-once": lambda: pseudonym_group(gpk, rho, rho**2),
        "gamma-order": lambda: replace(gpk, gamma=gpk.Z_Gamma.element(gpk.Gamma - 1)),
    }[check]()
    with pytest.raises(ProtocolError, match=f"\\[{check}\\]"):
        bad.par.check_key(bad, manager.isk.proof)


@pytest.mark.parametrize("rho", [0, 2**207 + 1])
def test_a_key_whose_rho_does_not_fit_is_not_decoded(key, gpk, rho):
    data = bytes(gpk).replace(gpk.rho.to_bytes(26), rho.to_bytes(26))
    with pytest.raises(DecodeError, match="ρ"):
        inner(key).mechanism.decode_key(data)


# Endorsement


def test_oaep_agrees_with_cryptography_both_ways(full):
    gpk = full[1].public_key.gpk
    with groupsig.trace() as trace:
        public, tpm = gpk.par.manufacture(gpk, rng=rng)
    (p,), (q,), d = trace.draws()["EK_p"], trace.draws()["EK_q"], tpm.d
    theirs = rsa.RSAPrivateNumbers(
        p, q, d, d % (p - 1), d % (q - 1), pow(q, -1, p), rsa.RSAPublicNumbers(65537, public.EK)
    ).private_key()
    oaep = padding.OAEP(padding.MGF1(hashes.SHA256()), hashes.SHA256(), None)
    assert theirs.key_size == 2048
    Z = gpk.par.residues(public.EK)
    for message in (b"", bytes(10), b"\x00\x01nonce", b"\xff" * 190):
        assert theirs.decrypt(endorsement.encrypt(Z, message, rng), oaep) == message
        assert endorsement.decrypt(Z, d, theirs.public_key().encrypt(message, oaep)) == message


# Join


class Run:
    """Steps 1 to 4 by hand, so that a test can step in."""

    def __init__(self, gpk, change=lambda application: application):
        self.gpk = gpk
        _, self.tpm = gpk.par.manufacture(gpk, rng=rng)
        self.zeta_I = gpk.base(JOINING, b"issuer")
        application, opening = gpk.par.apply(gpk, self.tpm, gpk.par.issuer_base(gpk), rng=rng)
        self.application = change(application)
        self.opening = replace(opening, U=self.application.U)

    def prove(self, EK=None, even=False, **masks):
        gpk, EK, opening = self.gpk, EK or self.tpm.EK, self.opening
        commitment, r = gpk.par.commit(gpk, opening, rng=rng)
        if masks:
            r = replace(r, **masks)
            U_tilde = gpk.R0**r.rf0 * gpk.R1**r.rf1 * gpk.S**r.rv_prime
            commitment = paper.Commitment(gpk, U_tilde, self.zeta_I ** (r.rf0 + r.rf1 * 2**104))
        nonces, self.opened = gpk.par.choose_nonces(gpk, self.application, EK, rng, {EK})
        hashed = gpk.par.hash_join(gpk, self.application, commitment, nonces)
        while (challenge := gpk.par.challenge_join(gpk, hashed, rng=rng)).c % 2 and even:
            pass
        return gpk.par.respond(gpk, self.tpm, opening, r, challenge, hashed)

    def check(self, proof):
        own = self.gpk.par.own_base(self.gpk)
        self.gpk.par.check_proof(self.gpk, own, self.application, proof, self.opened)


def minus(x):
    return x.group.element(x.group.n - int(x))


def test_only_a_known_endorsement_key_is_accepted(only_rejects, gpk):
    run = Run(gpk)
    only_rejects(
        "endorsement", lambda: gpk.par.choose_nonces(gpk, run.application, run.tpm.EK, rng, ())
    )


def test_a_tpm_cannot_answer_for_another(only_rejects, gpk):
    run, other = Run(gpk), Run(gpk)
    with pytest.raises(ProtocolError, match="endorsement-decrypt"):
        run.prove(EK=other.tpm.EK)
    with groupsig.insecure_without_checks("endorsement-decrypt"):
        only_rejects("join-auth", lambda: run.check(run.prove(EK=other.tpm.EK)))


def test_a_proof_is_good_for_its_own_join_alone(gpk):
    run = Run(gpk)
    proof = run.prove()
    run.check(proof)
    run.prove()
    with pytest.raises(ProtocolError, match="join-auth"):
        run.check(proof)
    run.opened = replace(run.opened, U=gpk.S)
    with pytest.raises(ProtocolError, match="join-open"):
        run.check(proof)


@pytest.mark.parametrize("secret", ["f0", "f1", "v_prime"])
def test_a_long_response_in_a_join_is_refused(only_rejects, gpk, secret):
    run = Run(gpk)
    only_rejects(f"range-s{secret}", lambda: run.check(run.prove(**{f"r{secret}": 2**1000})))


def test_n_i_must_hold_the_f_of_u(only_rejects, gpk):
    run = Run(gpk, lambda application: replace(application, N_I=application.N_I.squared()))
    only_rejects("join-proof", lambda: run.check(run.prove()))


def test_minus_n_i_would_dodge_the_rogue_list(only_rejects, gpk):
    run = Run(gpk, lambda application: replace(application, N_I=minus(application.N_I)))
    only_rejects("pseudonym-subgroup", lambda: run.check(run.prove(even=True)))


def test_minus_u_passes_the_proof_and_is_refused_a_credential(only_rejects, manager, gpk):
    run = Run(gpk, lambda application: replace(application, U=minus(application.U)))
    run.check(run.prove(even=True))
    only_rejects("U-square", lambda: gpk.par.certify(gpk, manager.isk, run.application, rng=rng))


def test_a_tpm_raises_nothing_outside_the_subgroup_to_f(only_rejects, gpk):
    outside, tpm = minus(gpk.gamma), Run(gpk).tpm
    only_rejects(
        "zeta-subgroup", lambda: gpk.par.apply(gpk, tpm, paper.IssuerBase(gpk, outside), rng=rng)
    )
    only_rejects("zeta-subgroup", lambda: gpk.par.check_base(gpk, paper.Base(gpk, outside)))


@pytest.mark.parametrize("check", ["e-range", "e-prime", "credential-proof", "credential"])
def test_a_host_refuses_a_bad_credential(only_rejects, manager, gpk, check):
    application, isk, interval = Run(gpk).application, manager.isk, gpk.params.e_interval
    good, nonce = (
        gpk.par.certify(gpk, isk, application, rng=rng),
        gpk.par.choose_nonce(gpk, rng=rng),
    )
    other_prime = random_prime(rng, "e", interval.start, interval.stop)
    e = {"e-range": 65537, "e-prime": 2**367 + 1, "credential": other_prime}.get(check, good.e)
    d = pow(e, -1, paper.order(isk.p, isk.q))
    kept = replace(good, e=e, d=d, A=good.B**d)
    issued = gpk.par.prove_credential(gpk, isk, kept, nonce, rng=rng)
    if check == "credential":
        issued = replace(issued, e=good.e)
    if check == "credential-proof":
        nonce = replace(nonce, nh=nonce.nh ^ 1)
    only_rejects(check, lambda: gpk.par.check_credential(gpk, application, nonce, send(issued)))


def test_one_tpm_shows_one_issuer_one_pseudonym(only_rejects, manager, alice):
    def again():
        return manager.join("again", refuse_repeats=True, rng=groupsig.seeded("alice"))

    assert only_rejects("join-repeated", again).key.tpm.f0 == alice.key.tpm.f0


# Sign and Verify


@pytest.mark.parametrize("basename", [None, b"", b"shop"])
def test_a_signature_is_for_one_message_and_nonce(alice, key, basename):
    signature = alice.sign(MSG, basename=basename, nonce=b"n")
    key.verify(MSG, bytes(signature), basename=basename, nonce=b"n")
    for msg, nonce in ((b"\0" + MSG, b"n"), (MSG, b"m"), (MSG, None)):
        with pytest.raises(InvalidSignature, match="proof-hash"):
            key.verify(msg, signature, basename=basename, nonce=nonce)


def test_the_flag_b_is_signed(only_rejects, alice, gpk):
    signature = alice.sign(MSG)
    hats = gpk.par.recompute(gpk, signature)
    gpk.par.check_challenge(gpk, MSG, 0, signature, hats, b=True)
    only_rejects(
        "proof-hash",
        lambda: gpk.par.check_challenge(gpk, MSG, 0, signature, hats, b=False),
        InvalidSignature,
    )


@pytest.mark.parametrize("field", list(paper.Signature.__dataclass_fields__)[1:])
def test_no_field_can_be_changed(only_rejects, alice, key, field):
    signature = alice.sign(MSG)
    value = getattr(signature, field)
    changed = replace(signature, **{field: value ^ 1 if isinstance(value, int) else value**2})
    only_rejects("proof-hash", lambda: key.verify(MSG, changed), InvalidSignature)


def test_signatures_link_under_one_basename_alone(manager, alice, key):
    def name(member, basename):
        return key.pseudonym(MSG, member.sign(MSG, basename=basename), basename=basename)

    assert name(alice, b"shop") == name(alice, b"shop")
    assert (
        len({name(alice, b"shop"), name(alice, b"bank"), name(manager.join("bob"), b"shop")}) == 3
    )
    assert alice.sign(MSG).N_V != alice.sign(MSG).N_V


@pytest.mark.parametrize("signed_under", [None, b"bank"])
def test_zeta_must_be_the_basenames(only_rejects, alice, key, signed_under):
    signature = alice.sign(MSG, basename=signed_under)
    only_rejects("basename", lambda: key.verify(MSG, signature, basename=b"shop"), InvalidSignature)


def by_hand(member, zeta, N_V=lambda N_V: N_V, draws=rng):
    """A signature from a TPM that checks nothing, with an even challenge."""
    gpk, tpm, cre = member.public_key.gpk, member.key.tpm, member.key.cre
    base = paper.Base(gpk, zeta)
    blinded = gpk.par.blind(gpk, cre, rng=rng)
    named = paper.Pseudonym(gpk, N_V(gpk.par.tpm_name(gpk, tpm, base).N_V))
    share, masks = gpk.par.tpm_commit(gpk, base, rng=draws)
    commitment = gpk.par.host_commit(gpk, blinded, share, rng=draws)
    asked = gpk.par.host_hash(gpk, base, blinded, named, commitment, 0, MSG, True)
    while (challenge := gpk.par.challenge(gpk, asked, rng=rng)).c % 2:
        pass
    answer = gpk.par.tpm_respond(gpk, tpm, masks, challenge)
    rest = gpk.par.host_respond(gpk, cre, blinded, commitment, answer)
    return gpk.par.assemble(gpk, base, blinded, named, answer, rest)


class OneLongMask:
    def __init__(self, name):
        self.name = name

    def bits(self, name, length):
        return rng.bits(name, length) + (2 ** (length + 1) if name == self.name else 0)


@pytest.mark.parametrize("secret", SETS["toy"].masks)
def test_each_response_has_its_range(only_rejects, alice, key, gpk, secret):
    signature = by_hand(alice, gpk.gamma, draws=OneLongMask(f"r{secret}"))
    only_rejects(f"range-s{secret}", lambda: key.verify(MSG, signature), InvalidSignature)


def test_minus_n_v_would_be_a_second_pseudonym(only_rejects, alice, key, gpk):
    signature = by_hand(alice, gpk.base(SIGNING, b"shop"), N_V=minus)
    only_rejects(
        "pseudonym-subgroup", lambda: key.verify(MSG, signature, basename=b"shop"), InvalidSignature
    )


def test_zeta_must_generate_the_subgroup(alice, key, gpk):
    signature = by_hand(alice, gpk.Z_Gamma.identity)
    with pytest.raises(InvalidSignature, match="zeta-subgroup"):
        key.verify(MSG, signature)


def made_up(key):
    """A "member" from the public key alone, with e = 1."""
    gpk, f0, f1, v = key.gpk, 1, 2, 3
    A = gpk.Z / (gpk.R0**f0 * gpk.R1**f1 * gpk.S**v)
    return Member("forger", key, Platform(gpk, TpmKey(gpk, f0, f1, v), Credential(gpk, A, 1)))


def test_the_forgery_with_e_1_fails_at_the_range_of_se_alone(only_rejects, key, gpk):
    forgery = made_up(key).sign(MSG)
    assert forgery.se < 0  # so an upper bound alone would let it through
    only_rejects(
        "range-se",
        lambda: gpk.par.check_challenge(gpk, MSG, 0, forgery, gpk.par.recompute(gpk, forgery)),
        InvalidSignature,
    )
    with pytest.raises(DecodeError, match="se"):  # nor has it a wire form
        key.verify(MSG, forgery)


def test_reusing_the_issuers_basename_names_the_signer_under_the_original_base(
    only_rejects, manager, key
):
    def seen_by_issuer_and_verifier(name, **options):
        with groupsig.trace() as trace:
            member = manager.join(name, **options)
        N_I = next(step for step in trace.steps if step.name == "Join 2").values["N_I"]
        return bytes(N_I), key.pseudonym(
            MSG, member.sign(MSG, basename=b"issuer"), basename=b"issuer"
        )

    N_I, N_V = seen_by_issuer_and_verifier("safe")
    assert N_I != N_V
    N_I, N_V = only_rejects(
        "basename-reuse", lambda: seen_by_issuer_and_verifier("old", original_base=True)
    )
    assert N_I == N_V


def test_the_tpm_is_a_diffie_hellman_oracle(manager, alice, gpk):
    old, other = alice.sign(MSG), manager.join("carol").sign(MSG)
    for signature, hers in ((old, True), (other, False)):
        base = paper.Base(gpk, signature.zeta)
        gpk.par.check_base(gpk, base)
        assert (gpk.par.tpm_name(gpk, alice.key.tpm, base).N_V == signature.N_V) is hers


# Rogue tagging


def test_a_leaked_key_is_refused_in_verify_and_join(only_rejects, manager, alice, key):
    signature, rogues = alice.sign(MSG), [key.revoked_key(alice)]
    only_rejects("revoked-key", lambda: key.verify(MSG, signature, revoked=rogues), Revoked)
    only_rejects(
        "rogue-key", lambda: manager.join("back", revoked=rogues, rng=groupsig.seeded("alice"))
    )
    key.verify(MSG, manager.join("dave", revoked=rogues).sign(MSG), revoked=rogues)


def test_only_a_certified_key_is_tagged(only_rejects, alice, key):
    wrong = replace(alice.key, tpm=replace(alice.key.tpm, f0=alice.key.tpm.f0 ^ 1))
    only_rejects("credential-key", lambda: key.revoked_key(Member("framed", key, wrong)))
    only_rejects("e-range", lambda: key.revoked_key(made_up(key)))
