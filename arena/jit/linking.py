"""Less waiting for the compiler.

Numba optimises every function that a kernel calls and makes machine code for it, and then inlines
it and does both again. While arena compiles, only what can be called from outside gets that work.
"""

import contextlib
import gc
import re
from collections.abc import Iterator
from typing import Any

from numba.core import codegen, compiler_lock
from numba.core.registry import cpu_target

# An entry point for Python, one for C (numba's own functions have one that nobody calls), and mutual recursion.
_NEEDS_AN_ADDRESS = re.compile(r"_ZN7cpython|cfunc\._ZN(?!5numba)|\.numba\.unresolved\$")
_ENVIRONMENT = "_ZN08NumbaEnv"


@contextlib.contextmanager
def linked_once() -> Iterator[None]:
    with compiler_lock.global_compiler_lock:
        generator = cpu_target.target_context.codegen()
        usual, collecting = generator._library_class, gc.isenabled()
        generator._library_class = _Library
        # The compiler makes millions of objects, and a search for cycles among them finds few.
        gc.disable()
        try:
            yield
        finally:
            generator._library_class = usual
            if collecting:
                gc.enable()


class _Library(codegen.JITCodeLibrary):  # type: ignore[misc]
    _is_part = False

    def finalize(self) -> None:
        text = str(self._final_module)
        # Every function declares an environment of Python objects. One that reads it needs it filled in.
        self._is_part = text.count(_ENVIRONMENT) <= 1 and not _NEEDS_AN_ADDRESS.search(text)
        super().finalize()

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout
        for function in module.functions:
            if not function.is_declaration:
                passes, builder = self._codegen._function_pass_manager()
                passes.run(function, builder)

    def _optimize_final_module(self) -> None:
        if not self._is_part:
            super()._optimize_final_module()

    def _finalize_final_module(self) -> None:
        if self._is_part:
            self._finalized = True
        else:
            super()._finalize_final_module()

    @property
    def codegen(self) -> Any:
        return _NoEnvironment if self._is_part else self._codegen


class _NoEnvironment:
    @staticmethod
    def set_env(name: str, environment: Any) -> None:
        pass
