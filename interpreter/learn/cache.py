"""Weights on disk, by rules, options and effort. Whatever goes wrong here only costs time.

A file is a SHA-256 digest and then bare numbers, so reading one can run no code.
"""

import contextlib
import dataclasses
import hashlib
import os
import secrets
from functools import lru_cache
from pathlib import Path

import numpy as np
import platformdirs

from ..errors import Span
from ..machine.program import Program
from .weights import Weights, aligned

_METHOD = 6  # raise it when the inputs, the network or the training change
_MOST_FILES = 100  # those that were used longest ago make room
_SUFFIX = ".weights"
_NUMBER = np.dtype("<f4")
_DIGEST_BYTES = 32


def folder() -> Path:
    return platformdirs.user_cache_path("adut", appauthor=False) / "trained"


@lru_cache(maxsize=32)
def fingerprint(program: Program) -> str:
    """Of the compiled rules with their options. Comments and layout do not change it."""
    return hashlib.sha256(repr((_METHOD, _without_spans(program))).encode()).hexdigest()[:32]


def _without_spans(item: object) -> object:
    if isinstance(item, Span):
        return None
    if dataclasses.is_dataclass(item):
        item = tuple(getattr(item, field.name) for field in dataclasses.fields(item))
    if isinstance(item, frozenset):
        return sorted(item)
    return [_without_spans(each) for each in item] if isinstance(item, tuple) else item


def efforts(program: Program) -> list[float]:
    """Those for which there is a file."""
    found = []
    with contextlib.suppress(OSError):
        for path in folder().glob(f"{fingerprint(program)}-*{_SUFFIX}"):
            with contextlib.suppress(ValueError):
                found.append(float(path.stem.partition("-")[2]))
    return found


def read(program: Program, effort: float, shape: tuple[int, ...]) -> Weights | None:
    path = _path(program, effort)
    try:
        with path.open("rb") as file:
            digest = file.read(_DIGEST_BYTES)
            numbers = file.read(_NUMBER.itemsize * int(np.prod(shape)))
        if digest != _digest(path, numbers):
            return None
        weights = aligned(np.frombuffer(numbers, _NUMBER).reshape(shape))
    except (OSError, ValueError):
        return None
    with contextlib.suppress(OSError):
        path.touch()
    return weights


def write(program: Program, effort: float, weights: Weights) -> None:
    path, numbers = _path(program, effort), weights.astype(_NUMBER).tobytes()
    draft = path.with_name(f"{secrets.token_hex(8)}{_SUFFIX}")
    with contextlib.suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(_digest(path, numbers) + numbers)
        draft.replace(path)
        for old in sorted(path.parent.glob(f"*{_SUFFIX}"), key=os.path.getmtime)[:-_MOST_FILES]:
            old.unlink()


def _path(program: Program, effort: float) -> Path:
    return folder() / f"{fingerprint(program)}-{float(effort)!r}{_SUFFIX}"


def _digest(path: Path, numbers: bytes) -> bytes:
    """With the name in it, so that another game's file is no use either."""
    return hashlib.sha256(path.name.encode() + numbers).digest()
