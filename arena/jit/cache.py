"""Machine code kept on disk, one file for each function, signature and processor."""

import contextlib
import hashlib
import itertools
import logging
import os
import pickle
import secrets
import sys
import tempfile
from collections.abc import Callable
from functools import cache, cached_property
from importlib import import_module
from pathlib import Path
from typing import Any

import numba
import platformdirs
from numba.core import bytecode, serialize
from numba.core.compiler import CompileResult
from numba.core.runtime import rtsys


def _count_from_own_place() -> None:
    """Numba tells closures apart by a counter in their symbols, which code cached by two processes must not share."""
    bytecode.FunctionIdentity._unique_ids = itertools.count(secrets.randbits(56))


_count_from_own_place()
if sys.platform != "win32":
    os.register_at_fork(after_in_child=_count_from_own_place)


def cache_folder() -> Path:
    """Where compiled code is kept. `NUMBA_CACHE_DIR` moves it; deleting it is always safe."""
    chosen = os.environ.get("NUMBA_CACHE_DIR")
    return Path(chosen, "arena") if chosen else platformdirs.user_cache_path("arena")


@cache
def _announce_compiling() -> None:
    logging.getLogger("arena").info("Compiling. Only the first run waits for this.")


class CodeCache:
    """Stands in for numba's cache of one function, keyed on a fingerprint instead of a time stamp."""

    def __init__(self, fingerprint: Callable[[], str]) -> None:
        self._fingerprint = fingerprint

    @property
    def cache_path(self) -> str:
        return str(cache_folder())

    @cached_property
    def _key(self) -> str:
        # Deferred, since a kernel's helpers may be defined below it.
        return self._fingerprint()

    def _file(self, signature: Any, context: Any) -> Path:
        facts = (self._key, str(signature), context.codegen().magic_tuple(), numba.__version__, sys.version)
        return cache_folder() / f"{hashlib.sha256(repr(facts).encode()).hexdigest()[:40]}.code"

    def holds(self, signature: Any, context: Any) -> bool:
        return self._file(signature, context).exists()

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            stored = self._file(signature, context).read_bytes()
            payload = pickle.loads(stored)
        except OSError, EOFError, ImportError, AttributeError, pickle.UnpicklingError:
            _announce_compiling()
            context.refresh()
            return None
        # Loading needs only the runtime's symbols. Numba's full refresh would double start-up.
        rtsys.initialize(context)
        if b"_numba_hashsecret" in stored:
            import_module("numba.cpython.hashing")
        return CompileResult._rebuild(context, *payload)

    def save_overload(self, signature: Any, result: Any) -> None:
        if result.library.has_dynamic_globals:
            return
        # A read-only or full disk costs a recompile next time, nothing more.
        with contextlib.suppress(OSError):
            cache_folder().mkdir(parents=True, exist_ok=True, mode=0o700)
            with tempfile.NamedTemporaryFile(dir=cache_folder(), delete=False) as draft:
                draft.write(serialize.dumps(result._reduce()))
            Path(draft.name).replace(self._file(signature, result.target_context))
