"""Saving over a file loses nothing, and the documented habits leave no copies."""

import copy

import pytest

import groupsig


@pytest.fixture
def manager():
    return groupsig.scheme("bbs04", "toy").setup()


@pytest.fixture
def path(tmp_path):
    return tmp_path / "saved.json"


def copies(path):
    return sorted(path.parent.glob("*.bak"))


def test_saving_after_each_change_leaves_no_copy(manager, path):
    others = path.with_name("alice.json"), path.with_name("key.json"), path.with_name("spare.json")
    alice = manager.join("alice")
    for name in ("bob", "carol", "dave"):
        manager.join(name)
        groupsig.save(manager, path)
        alice.update(manager.revoke(name))
        for value, place in zip((alice, manager.public_key, manager), others, strict=True):
            groupsig.save(value, place)
        groupsig.save(manager, path)
        manager, alice = groupsig.load(path), groupsig.load(others[0])
    unrelated = copy.copy(manager)
    unrelated.join("erin")
    groupsig.save(unrelated, path)
    assert groupsig.load(path).members == ("alice", "erin")
    assert copies(path) == []


@pytest.mark.parametrize("other", ["its key", "its member", "another group"])
def test_anything_else_leaves_the_manager_beside_it(manager, path, other):
    values = {
        "its key": manager.public_key,
        "its member": manager.join("alice"),
        "another group": groupsig.scheme("bbs04", "toy").setup(),
    }
    groupsig.save(manager, path)
    groupsig.save(values[other], path)
    assert bytes(groupsig.load(path)) == bytes(values[other])
    assert [bytes(groupsig.load(kept)) for kept in copies(path)] == [bytes(manager)]


@pytest.mark.parametrize("change", ["revoke", "join", "join under the same name"])
def test_a_stale_manager_is_refused(manager, path, change):
    manager.join("mallory")
    groupsig.save(manager, path)
    newer = groupsig.load(path)
    manager.join("carol")
    if change == "revoke":
        newer.revoke("mallory")
    else:
        newer.join("bob" if change == "join" else "carol")
    groupsig.save(newer, path)
    with pytest.raises(groupsig.OutputError, match="has changed since this manager"):
        groupsig.save(manager, path)
    assert (bytes(groupsig.load(path)), copies(path)) == (bytes(newer), [])


def test_a_stale_member_is_refused(manager, path):
    stale, _ = manager.join("alice"), manager.join("bob")
    groupsig.save(stale, path)
    (newer := groupsig.load(path)).update(manager.revoke("bob"))
    groupsig.save(newer, path)
    with pytest.raises(groupsig.OutputError, match="has changed since"):
        groupsig.save(stale, path)


def test_members_may_take_turns_in_one_file(manager, path):
    alice, bob = manager.join("alice"), manager.join("bob")
    for member in (alice, bob, alice):
        groupsig.save(member, path)
    assert {groupsig.load(kept).name for kept in copies(path)} == {"alice", "bob"}


def test_a_seeded_script_runs_again(path):
    for _ in range(3):
        rng = groupsig.seeded(1)
        manager = groupsig.scheme("bbs04", "toy").setup(rng=rng)
        groupsig.save(manager, path)
        manager.join("alice", rng=rng)
        groupsig.save(manager, path)
    assert [groupsig.load(kept).members for kept in copies(path)] == [("alice",)]
