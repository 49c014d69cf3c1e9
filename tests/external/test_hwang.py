"""Signatures printed by IAIK's pairings_in_c, read in place. Its hash is unknown, so c is given."""

from itertools import combinations

import groupsig
from groupsig.schemes import Manager, Member, PublicKey
from groupsig.schemes.common.roles import inner
from groupsig.schemes.common.state import GroupState
from groupsig.schemes.hwang import paper

FOLDER = "hwang"


def test_our_steps_give_the_librarys_values(content):
    mechanism = inner(groupsig.scheme("hwang", content["curve"]))
    groups = mechanism.scheme.groups
    by_size = {group.size: group for group in (groups.G1, groups.G2, groups.GT)}

    def values(given):
        data = {name: bytes.fromhex(value) for name, value in given.items()}
        return {
            name: by_size[len(each)].decode(each) if len(each) in by_size else int.from_bytes(each)
            for name, each in data.items()
        }

    gpk = paper.GroupKey(mechanism.scheme, **values(content["public_key"]))
    key = PublicKey(GroupState.first(mechanism, gpk, demo=True))
    gpk, scheme = key.gpk, key.gpk.par
    manager = Manager(
        key, paper.ManagerKeys(gpk, **values(content["issuer_key"] | content["opener_key"]))
    )
    linker, members = manager.linker(), []
    assert linker.key.fields() == values(content["linker_key"])
    for i, given in enumerate(map(values, content["members"])):
        A, x, y, z = (given[name] for name in "Axyz")
        offered = paper.Offer(gpk, A, 1, 1, 1, 1)  # the library has no join, so no proof
        secrets = scheme.accept(gpk, 1, z, offered, paper.Release(gpk, x, y))
        members.append(Member(str(i), key, secrets))
        inner(manager).members[str(i)] = scheme.record(gpk, A, x, y, paper.DSig(gpk, 1, 1))

    tags = []
    for case in content["cases"]:
        theirs, commitments = (
            paper.Signature(gpk, **values(case["signature"])),
            values(case["commitments"]),
        )
        with groupsig.insecure_trusting_hashes({"sign": [theirs.c] * 3}):
            with groupsig.trace() as trace:
                ours = members[case["signer"]].sign(b"", rng=groupsig.replay(values(case["draws"])))
                assert manager.open(b"", theirs) == str(case["signer"])
            tags.append((case["signer"], linker.tag(b"", theirs)))
        assert ours == theirs
        # With c given, the verifier's verdict says nothing. Its commitments are the real check.
        signing, verifying = (hashed.fields for step in trace.steps for hashed in step.hashes)
        for hashed in (signing, verifying):
            assert {name: hashed[name] for name in commitments} == commitments
    assert tags
    for (a, first), (b, second) in combinations(tags, 2):
        assert (first == second) == (a == b)
