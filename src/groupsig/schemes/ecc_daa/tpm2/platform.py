"""A member: a Host with its credential, and a key that is in software or inside a real TPM."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from groupsig.algebra import Point
from groupsig.core.encoding import Bytes
from groupsig.core.errors import ParameterError, TpmError
from groupsig.core.messages import Layout, Message, Nested, send
from groupsig.core.randomness import Rng
from groupsig.schemes.ecc_daa.keys import Domain
from groupsig.schemes.ecc_daa.tpm2 import role
from groupsig.schemes.ecc_daa.tpm2.commands import Address, Tpm, session_with
from groupsig.schemes.ecc_daa.tpm2.hashes import Uncompressed
from groupsig.schemes.ecc_daa.tpm2.keys import Credential, KeyLabel
from groupsig.schemes.ecc_daa.tpm2.role import Role, SoftwareTpm


class Surroundings(NamedTuple):
    """What is not stored with a member. Above all no address is: a file must not choose one."""

    par: Domain
    named: dict[Point, Tpm]
    """For each Q, the TPM that the user has named."""


class Platform(Message[Surroundings], secret=True):
    """If `in_tpm`, then f is unknown and stands as 0: that TPM derives it from the label."""

    f: int
    label: bytes
    Q: Point
    cre: Credential

    @staticmethod
    def layout(surroundings: Surroundings) -> Layout:
        par = surroundings.par
        return {
            "f": par.Zq,
            "label": Bytes(32),
            "Q": Uncompressed(par.G1),
            "cre": Nested(Credential, par),
        }

    @property
    def in_tpm(self) -> bool:
        return self.f == 0

    def attach(self, tpm: Address | Tpm) -> None:
        """Name the TPM that holds this key, as is needed after loading. It is asked at once."""
        if not self.in_tpm:
            raise ParameterError("this member's key is in software, so it needs no TPM")
        chosen = as_tpm(tpm)
        with _loaded_in(chosen, self):
            self.context.named[self.Q] = chosen


@contextmanager
def holder_of(key: Platform, rng: Rng) -> Iterator[Role]:
    """The TPM that has this member's f, in software or real, ready for Commit and Sign."""
    par, named = key.context
    if not key.in_tpm:
        yield SoftwareTpm(par, rng, key.f)
    elif key.Q in named:
        with _loaded_in(named[key.Q], key) as session:
            yield session
    else:
        raise TpmError(
            "this member's key is inside a TPM, whose address is never stored. "
            "Name it with member.key.attach(address)."
        )


@contextmanager
def _loaded_in(tpm: Tpm, key: Platform) -> Iterator[Role]:
    par = key.context.par
    with session_with(tpm, par) as session:
        if send(role.create_primary(session, KeyLabel(par, key.label))).Q != key.Q:
            raise TpmError(
                f"the TPM at {tpm.address} does not hold this member's key: it is another "
                "TPM, or its endorsement seed has changed"
            )
        yield session


def as_tpm(tpm: Address | Tpm) -> Tpm:
    return tpm if isinstance(tpm, Tpm) else Tpm(tpm)
