"""The primitives that `bench.run` and `groupsig bench` take by name, beside the schemes."""

from collections.abc import Sequence
from typing import Any

from groupsig import algebra
from groupsig.bench import classical, curve_operations
from groupsig.bench.tasks import Task
from groupsig.core.errors import ParameterError
from groupsig.core.randomness import Rng, seeded
from groupsig.kit.parameters import choose

ALL = "primitives"
PBC_CURVES = ("pbc-a", "pbc-d175")
OPERATIONS = {
    "rsa": (classical.RSA_ENCRYPT, classical.RSA_DECRYPT),
    "sha-1": ("SHA-1",),
    "sha-256": ("SHA-256",),
    "aes-128": (classical.AES,),
    "pairing": curve_operations.OPERATIONS,
}
NAMES = (*OPERATIONS, ALL)


def operations_of(name: str) -> list[str]:
    return [operation for each in _expanded(name) for operation in OPERATIONS[each]]


def tasks(
    name: str,
    params: object,
    backend: str | algebra.Backend | None,
    operations: Sequence[str] | None,
    rng: Rng | None,
) -> list[Task[Any, Any]]:
    """`params` is a size for "rsa" and a curve for "pairing"; with "primitives", for either."""
    rng = rng or seeded("primitives")  # nothing here is a secret
    listed = _expanded(name)
    if name == ALL and params is not None:
        choose("size or curve", str(params), (*classical.RSA_SIZES, *algebra.PAIRING_CURVES))
        listed = ["rsa" if str(params) in classical.RSA_SIZES else "pairing"]
    made = [task for each in listed for task in _tasks(each, params, backend, rng)]
    return [task for task in made if operations is None or task.operation in operations]


def _expanded(name: str) -> list[str]:
    return list(OPERATIONS) if name == ALL else [name]


def _tasks(
    name: str, params: object, backend: str | algebra.Backend | None, rng: Rng
) -> list[Task[Any, Any]]:
    if name == "rsa":
        made = []
        for size in _chosen("RSA size", params, classical.RSA_SIZES, classical.RSA_SIZES):
            if backend is None:
                made += classical.rsa_tasks(size, rng)
            else:
                arithmetic = algebra.backend(backend)
                made += classical.plain_rsa_tasks(size, arithmetic, arithmetic.label, rng)
        return made
    if name == "pairing":
        curves = map(
            algebra.pairing_curve, _chosen("curve", params, algebra.PAIRING_CURVES, PBC_CURVES)
        )
        workloads = [
            curve_operations.CurveWorkload(curve, algebra.backend_for(backend, curve), rng)
            for curve in curves
        ]
        return [
            workload.task(operation, workload.groups.backend.label)
            for workload in workloads
            for operation in curve_operations.OPERATIONS
        ]
    if params is not None:
        raise ParameterError(f"{name} has no parameters to choose, so not {params!r}")
    return [
        classical.aes_task(rng) if name == "aes-128" else classical.hash_task(name.upper(), rng)
    ]


def _chosen(what: str, params: object, known: Sequence[str], usual: Sequence[str]) -> Sequence[str]:
    return usual if params is None else [choose(what, str(params), known)]
