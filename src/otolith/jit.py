"""The Numba settings that every kernel shares.

Numba keeps compiled kernels beside the source, or in the user's cache folder when the install is
read-only. A kernel is compiled by its first call, so each one is first called before the frame
loop starts.
"""

import sys
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from numba.core import event
from numba.extending import intrinsic, register_jitable

F = TypeVar("F", bound=Callable[..., object])


def kernel(function: F) -> F:
    """Compile a function to machine code. Division by zero gives inf or NaN, as in NumPy."""
    return cast(F, numba.njit(cache=True, error_model="numpy")(function))


def borrowing_kernel(function: F) -> F:
    """A kernel that makes no arrays, and so need not count references to those it is given.

    The counting is atomic, and in a loop with branches it can take longer than the work.
    """
    return cast(F, numba.njit(cache=True, error_model="numpy", _nrt=False)(function))


def background_kernel(function: F) -> F:
    """A borrowing kernel that lets frames go on while another thread runs it. Its sums may be
    reordered."""
    loosely = {"reassoc", "contract", "arcp", "nsz"}
    compiled = numba.njit(cache=True, error_model="numpy", nogil=True, fastmath=loosely, _nrt=False)
    return cast(F, compiled(function))


def kernel_for(*argument_types: object) -> Callable[[F], F]:
    """A kernel that is compiled on import, because its first call may come in mid-session.
    It may also come from a thread that is loading, so other threads go on while it runs."""
    compiled = numba.njit([argument_types], cache=True, error_model="numpy", nogil=True)
    return cast(Callable[[F], F], compiled)


def inlined(function: F) -> F:
    """A helper of kernels. Passing arrays across a real call costs a reference count each."""
    return cast(F, numba.njit(error_model="numpy", inline="always")(function))


def routine(function: F) -> F:
    """Compile a function into the kernels that call it.

    A `kernel` would be compiled again for each constant that it is called with, and an `inlined`
    function at each call.
    """
    return cast(F, register_jitable(error_model="numpy", no_cfunc_wrapper=True)(function))


def _keep_scalar(typing_context: Any) -> Any:
    """`keep_scalar()` does nothing, and stops the loop round it from being vectorised.

    Across rows LLVM would gather each column, which is slower than reading a row at a time.
    """

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.asm(ir.FunctionType(ir.VoidType(), []), "", "", [], side_effect=True)

    return numba.types.void(), generate


keep_scalar = intrinsic(_keep_scalar)


class _Announcer(event.Listener):  # type: ignore[misc]
    said = False

    def on_start(self, _: object) -> None:
        if not self.said:
            self.said = True
            print(
                "Otolith is compiling its kernels. Each is compiled once, when first needed.",
                file=sys.stderr,
            )

    def on_end(self, _: object) -> None:
        pass


def announcing_compilation() -> AbstractContextManager[None]:
    """Say so, if anything inside has to be compiled and is not just loaded from the cache."""
    return cast(AbstractContextManager[None], event.install_listener("numba:compile", _Announcer()))
