"""Which raw arithmetic serves which backend. A new backend is wired in here."""

from functools import lru_cache, partial
from typing import Any

from groupsig.algebra.backends import Backend, Coordinates, builtin, interpreted, is_installed
from groupsig.algebra.backends.law import Integers, Law
from groupsig.algebra.backends.recipes import Means, Recipe
from groupsig.algebra.backends.textbook import Polynomials, Residues
from groupsig.algebra.backends.tower import FlatFp12


def _means(name: str, coordinates: Coordinates) -> Means:
    integers, polynomials = builtin.INTEGERS, Polynomials
    if name == "gmpy2" or (name in ("llvm", "arkworks") and is_installed("gmpy2")):
        from groupsig.algebra.backends import gmp

        integers, polynomials = gmp.INTEGERS, gmp.PackedPolynomials
    elif name == "petlib":
        from groupsig.algebra.backends import openssl

        integers = openssl.INTEGERS
    return Means(integers, coordinates, partial(FlatFp12, polynomials=polynomials))


def means(backend: Backend) -> Means:
    """What this project's formulas run on in Python, when this backend needs them."""
    return _means(backend.name, backend.coordinates)


def integers(backend: Backend) -> Integers:
    return means(backend).integers


def residues(n: int, backend: Backend) -> Law:
    if backend.name == "petlib":
        from groupsig.algebra.backends import openssl

        return openssl.Residues(n)
    return Residues(n, integers(backend))


def arithmetic(backend: Backend, recipe: Recipe, *, cached: bool = True) -> tuple[Backend, Any]:
    """The backend that will do the work, and its `Law` or `Pairing` for the recipe.

    That is the given backend, unless it is `llvm` and turns out not to work on this machine.
    """
    found = (_cached if cached else _build)(backend.name, backend.coordinates, recipe)
    return (backend, found) if found else arithmetic(interpreted(backend), recipe, cached=cached)


def _build(name: str, coordinates: Coordinates, recipe: Recipe) -> Any:
    own: Any = recipe.build(_means(name, coordinates))
    if name == "llvm":
        from groupsig.algebra.backends.compiled import laws, store

        library = store.library(recipe, coordinates)
        return library and laws.of(library, own)
    if name == "petlib":
        from groupsig.algebra.backends import openssl

        return openssl.Points(own)
    if name == "arkworks":
        from groupsig.algebra.backends.arkworks import Arkworks

        return Arkworks(own)
    if name == "py_ecc":
        from groupsig.algebra.backends.pyecc import PyEcc

        return PyEcc(own)
    return own


_cached = lru_cache(maxsize=128)(_build)
