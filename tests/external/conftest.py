"""A module that names its `FOLDER` has each test with a `path` run on every JSON file in it."""

import json
import os
from pathlib import Path

import pytest

import groupsig
from groupsig.core.messages import send
from groupsig.schemes import libgroupsig
from groupsig.schemes.common.roles import inner

REJECTED = (groupsig.CheckFailed, groupsig.DecodeError)


def pytest_generate_tests(metafunc):
    folder, root = (
        getattr(metafunc.module, "FOLDER", None),
        os.environ.get("GROUPSIG_EXTERNAL_DATA"),
    )
    if folder and "path" in metafunc.fixturenames:
        top = Path(root or "", "vectors", folder)
        paths = sorted(top.rglob("*.json")) if root else []
        found = [pytest.param(path, id=path.relative_to(top).as_posix()) for path in paths]
        reason = f"no vectors/{folder} in {root}" if root else "GROUPSIG_EXTERNAL_DATA is not set"
        metafunc.parametrize("path", found or [pytest.param(None, marks=pytest.mark.skip(reason))])


@pytest.fixture
def content(path):
    return json.loads(path.read_bytes())


@pytest.fixture
def accepted():
    """Whether a call returns. Any error but a rejection is a failure."""

    def verdict(call, *arguments, **options):
        try:
            call(*arguments, **options)
        except REJECTED:
            return False
        return True

    return verdict


@pytest.fixture
def libgroupsig_file(content, accepted):
    """Run a file of libgroupsig's through the variant whose messages are in this module."""

    def draws(entry):
        return groupsig.replay({name: int(value, 16) for name, value in entry["draws"].items()})

    def run(messages):
        key = libgroupsig.public_key(bytes.fromhex(content["group_key"]))
        secrets = [bytes.fromhex(content[name] or "") for name in ("issuer_key", "opener_key")]
        manager, gpk, members = libgroupsig.manager(key, *secrets), key.gpk, []
        scheme, register = gpk.par, inner(manager).members
        issuer = getattr(manager.isk, "issuer", manager.isk)
        assert (scheme.name, bytes(gpk).hex()) == (content["scheme"], content["group_key"])
        assert bytes(manager.isk) == b"".join(secrets)

        def issue(join, earlier):
            invitation = messages.Invitation.from_bytes(gpk, bytes.fromhex(join["nonce"]))
            application = messages.Application.from_bytes(gpk, bytes.fromhex(join["request"]))
            rng = [draws(join) if join["draws"] else groupsig.seeded(0)] * (scheme.name == "ps16")
            return application, scheme.issue(gpk, issuer, earlier, invitation, application, *rng)

        for join in content["joins"]:
            assert accepted(issue, join, []) == join["valid"], join["name"]
            if not join["valid"]:
                continue
            application, response = issue(join, list(register.values()))
            if join["draws"]:
                ours, _ = scheme.apply(gpk, application.n, draws(join))
                assert (bytes(ours).hex(), bytes(response).hex()) == (
                    join["request"],
                    join["response"],
                )
            name = str(len(members))
            register[name] = scheme.record(gpk, application)
            members.append(libgroupsig.member(key, bytes.fromhex(join["member_key"]), name))
            assert bytes(members[-1].key).hex() == join["member_key"]

        for case in content["cases"]:
            signed = bytes.fromhex(case["message"]), bytes.fromhex(case["signature"])
            assert accepted(key.verify, *signed) == case["valid"], case["name"]
            if case["valid"]:
                assert manager.open(*signed) == str(case["signer"])
            if case["draws"] and case["valid"]:
                assert bytes(members[case["signer"]].sign(signed[0], rng=draws(case))) == signed[1]

        group = inner(key)

        def judge(case):
            signed = group.as_signed(
                *map(bytes.fromhex, (case["message"], case["signature"])), None
            )
            accused = members[case["member"]].key
            upk = scheme.identity(gpk, accused.alpha) if scheme.name == "klap20" else None
            proof = group.codecs["accusation"].decode(bytes.fromhex(case["proof"]))
            group.mechanism.on("judge", gpk, *signed, upk=upk, accusation=proof)
            return signed

        for case in content["openings"]:
            assert accepted(judge, case) == case["valid"], case["name"]
            if case["draws"] and case["valid"]:
                given = {"isk": manager.isk, "member": register[str(case["member"])]}
                ours = group.mechanism.on("accuse", gpk, *judge(case), **given, rng=draws(case))
                assert bytes(ours).hex() == case["proof"]
        return sum(len(content[part]) for part in ("joins", "cases", "openings"))

    return run


class Recorded:
    """For files of decimal numbers whose library hashes in its own way, so that c is given."""

    @staticmethod
    def numbers(value):
        if isinstance(value, list):
            return tuple(map(Recorded.numbers, value))
        return int(value)

    @staticmethod
    def element(group, value):
        """Through the group's own checks."""
        value = Recorded.numbers(value)
        if hasattr(group, "point"):
            return group.point(*value)
        if hasattr(group, "element"):
            return group.element(value)
        flat = [n for row in value for n in (row if isinstance(row, tuple) else [row])]
        return group.decode(b"".join(n.to_bytes(group.size // len(flat)) for n in flat))

    @classmethod
    def fields(cls, given, **groups):
        """Each keyword is a field that is an element, with its group. The rest are integers."""
        return {
            name: cls.element(groups[name], value) if name in groups else cls.numbers(value)
            for name, value in given.items()
        }

    @staticmethod
    def assert_verdict(case, decode, verify, hashed, tag="sign", **trusted):
        """Our verifier must stop where the file says. Returns the signature if it passes."""
        found, sigma = "hash", None  # which is all that is left to reject it
        try:
            sigma = decode()
            with (
                groupsig.insecure_trusting_hashes({tag: [sigma.c], **trusted}),
                groupsig.trace() as trace,
            ):
                verify(sigma)
        except groupsig.Revoked:
            found = "revocation"
        except REJECTED:
            found = "decode"
        if found != "decode":
            seen = {k: v for step in trace.steps for h in step.hashes for k, v in h.fields.items()}
            ours = {name: seen[name] for name in hashed}
            found = found if ours == hashed else "equations"
        assert case["valid"] == ("rejected_by" not in case), case["name"]
        assert found == case.get("rejected_by", "hash"), case["name"]
        return sigma if case["valid"] else None

    @staticmethod
    def assert_signs(sign, theirs, hashed, **trusted):
        """With the library's draws and c, our signer must give its commitments and signature."""
        with (
            groupsig.insecure_trusting_hashes({"sign": [theirs.c], **trusted}),
            groupsig.trace() as trace,
        ):
            assert sign() == theirs
        seen = {k: v for step in trace.steps for h in step.hashes for k, v in h.fields.items()}
        assert {name: seen[name] for name in hashed} == hashed

    @classmethod
    def replayed(cls, case, paper, gpk, members, read, hashed):
        """Verify a short signature, and if it is valid, make it again and return it."""
        scheme = gpk.par
        sigma = cls.assert_verdict(
            case,
            lambda: send(paper.Signature(gpk, **read(case["signature"]))),
            lambda sigma: scheme.verify(gpk, b"", sigma),
            hashed,
        )
        if sigma:
            key, rng = members[case["signer"]], groupsig.replay(read(case["randomness"]))
            cls.assert_signs(
                lambda: scheme.sign_online(gpk, key, *scheme.sign_offline(gpk, key, rng), b""),
                sigma,
                hashed,
            )
        return sigma


@pytest.fixture
def recorded():
    return Recorded
