"""Schemes by name. A scheme's package is imported when it is first asked for."""

from collections.abc import Mapping, Set
from importlib import import_module
from typing import TYPE_CHECKING, Any, Literal, TypeVar, overload

from groupsig.algebra import Backend
from groupsig.core.errors import ParameterError
from groupsig.schemes.common.credentials.mechanism import CredentialMechanism
from groupsig.schemes.common.credentials.scheme import CredentialScheme
from groupsig.schemes.common.mechanism import CAPABILITIES, Info, Mechanism, SignatureMechanism
from groupsig.schemes.common.parameters import CurveParameters, ParameterSet, choose
from groupsig.schemes.common.scheme import SignatureScheme

if TYPE_CHECKING:
    from groupsig.schemes import camenisch_groth, canard, i2pa, idemix, isshiki, rsa_daa, uprove

M = TypeVar("M", bound=type[Mechanism[Any]])

_BUILT_IN = {
    "canard": "canard:Canard",
    "ecc-daa": "ecc_daa:EccDaa",
    "isshiki": "isshiki:Isshiki",
    "bbs04": "bbs04:Bbs04",
    "boneh-shacham": "boneh_shacham:BonehShacham",
    "get-shorty": "get_shorty:GetShorty",
    "xsgs": "xsgs:Xsgs",
    "chen-li": "chen_li:ChenLi",
    "camenisch-groth": "camenisch_groth:CamenischGroth",
    "bls": "bls:Bls",
    "rsa-daa": "rsa_daa:RsaDaa",
    "uprove": "uprove:UProve",
    "idemix": "idemix:Idemix",
    "i2pa": "i2pa:I2pa",
}
_registered: dict[str, type[Mechanism[Any]]] = {}


def names() -> tuple[str, ...]:
    """The names that `scheme` takes."""
    return (*_BUILT_IN, *_registered)


def register(mechanism: M) -> M:
    """A class decorator that makes a user's own mechanism a scheme like any other.

    Registering a name again replaces it, so that a notebook cell can be run twice.
    """
    _check(mechanism)
    if mechanism.name in _BUILT_IN:
        raise ParameterError(f"{mechanism.name!r} is a built-in scheme; choose another name")
    _registered[mechanism.name] = mechanism
    return mechanism


def _check(mechanism: Any) -> None:
    """Name a slip in the class now, since later it would fail far from its cause."""
    families = (SignatureMechanism, CredentialMechanism)
    if not (isinstance(mechanism, type) and issubclass(mechanism, families)):
        raise TypeError(
            "register takes a subclass of SignatureMechanism or CredentialMechanism, "
            f"not {mechanism!r:.80}"
        )
    sets: Any
    name, info, sets, default = (
        getattr(mechanism, each, None)
        for each in ("name", "info", "parameter_sets", "default_params")
    )
    variants, capabilities = mechanism.variants, mechanism.capabilities
    named = isinstance(sets, Mapping) and all(
        isinstance(each, ParameterSet) and each.name == key for key, each in sets.items()
    )
    rules = {
        "name to be a str that is not empty": isinstance(name, str) and name,
        "info to be an Info": isinstance(info, Info),
        "parameter_sets to map each ParameterSet's name to it": named,
        "default_params to name one of parameter_sets": not named or default in [*sets],
        "variants to be a tuple of names": isinstance(variants, tuple | list) and variants,
        "capabilities to be a frozenset": isinstance(capabilities, Set),
    }
    if broken := [rule for rule, holds in rules.items() if not holds]:
        raise ParameterError(f"{mechanism.__name__} needs {'; '.join(broken)}")
    for capability in capabilities:
        choose("capability", capability, CAPABILITIES)
    for variant in variants:
        if missing := sorted(mechanism.for_variant(variant).__abstractmethods__):
            raise ParameterError(f"{mechanism.__name__} needs the methods {', '.join(missing)}")


def find(name: str) -> type[Mechanism[Any]]:
    """The mechanism that has this name."""
    if choose("scheme", name, names()) in _registered:
        return _registered[name]
    package, attribute = _BUILT_IN[name].split(":")
    found: type[Mechanism[Any]] = getattr(import_module(f"groupsig.schemes.{package}"), attribute)
    return found


Params = str | int | ParameterSet | None
Arithmetic = str | Backend | None


@overload
def scheme(
    name: Literal["canard"],
    params: Params = None,
    variant: str | None = None,
    backend: Arithmetic = None,
) -> "SignatureScheme[canard.Parameters]": ...
@overload
def scheme(
    name: Literal["isshiki"],
    params: Params = None,
    variant: str | None = None,
    backend: Arithmetic = None,
) -> "SignatureScheme[isshiki.Parameters]": ...
@overload
def scheme(
    name: Literal["rsa-daa"],
    params: Params = None,
    variant: str | None = None,
    backend: Arithmetic = None,
) -> "SignatureScheme[rsa_daa.Parameters]": ...
@overload
def scheme(
    name: Literal["camenisch-groth"],
    params: Params = None,
    variant: str | None = None,
    backend: Arithmetic = None,
) -> "SignatureScheme[camenisch_groth.Parameters]": ...
@overload
def scheme(
    name: Literal["ecc-daa", "bbs04", "boneh-shacham", "get-shorty", "xsgs", "chen-li", "bls"],
    params: Params = None,
    variant: str | None = None,
    backend: Arithmetic = None,
) -> SignatureScheme[CurveParameters]: ...
@overload
def scheme(
    name: Literal["idemix"],
    params: Params = None,
    variant: str | None = None,
    backend: Arithmetic = None,
) -> "CredentialScheme[idemix.Parameters]": ...
@overload
def scheme(
    name: Literal["uprove"],
    params: Params = None,
    variant: str | None = None,
    backend: Arithmetic = None,
) -> "CredentialScheme[uprove.Parameters]": ...
@overload
def scheme(
    name: Literal["i2pa"],
    params: Params = None,
    variant: str | None = None,
    backend: Arithmetic = None,
) -> "CredentialScheme[i2pa.Parameters]": ...
@overload
def scheme(
    name: str, params: Params = None, variant: str | None = None, backend: Arithmetic = None
) -> Any: ...
def scheme(
    name: str, params: Params = None, variant: str | None = None, backend: Arithmetic = None
) -> SignatureScheme[Any] | CredentialScheme[Any]:
    """A scheme with its parameter set, variant and arithmetic fixed. None takes the default."""
    mechanism = find(name).configured(params, variant, backend)
    if isinstance(mechanism, CredentialMechanism):
        return CredentialScheme(mechanism)
    assert isinstance(mechanism, SignatureMechanism)
    return SignatureScheme(mechanism)
