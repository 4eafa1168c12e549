"""Turn IR into machine code for this processor.

On some code LLVM's optimiser takes minutes, and it cannot be interrupted. So all but the smallest
modules are optimised by this file run as a script, which gives up after a few seconds. They are
then compiled as they stand, which takes time in proportion to their size.
"""

import os
import subprocess
import sys
import threading
import time
from functools import cache
from typing import Any

import llvmlite.binding as llvm

_LINES_OPTIMISED_HERE = 2_000
_SECONDS_TO_OPTIMISE = 3.0  # of processor time, so that a busy machine gets the same code
# A process that inherits the environment can fail to start while another thread changes that.
_ENVIRONMENT = os.environ.copy()


@cache
def _processor() -> tuple[str, Any]:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return llvm.get_host_cpu_name(), llvm.get_host_cpu_features()


def has_fast_deposit() -> bool:
    """Whether to use `pdep`. The first two Zen generations have it, at hundreds of cycles."""
    name, features = _processor()
    return bool(features.get("bmi2")) and name not in ("znver1", "znver2", "bdver4")


def compiled(text: str, *, optimised: bool) -> Any:
    """An execution engine that holds the module's code."""
    if optimised and text.count("\n") > _LINES_OPTIMISED_HERE:
        command = [sys.executable, "-P", __file__, str(_SECONDS_TO_OPTIMISE)]
        done = subprocess.run(command, input=text.encode(), capture_output=True, env=_ENVIRONMENT)
        code = _object_code(text, optimised=False) if done.returncode else done.stdout
    else:
        code = _object_code(text, optimised=optimised)
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _target(optimised=False))
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    return engine


def _target(*, optimised: bool) -> Any:
    name, features = _processor()
    return llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(
        cpu=name, features=features.flatten(), opt=2 if optimised else 0, jit=True
    )


def _object_code(text: str, *, optimised: bool) -> bytes:
    target, module = _target(optimised=optimised), llvm.parse_assembly(text)
    module.triple, module.data_layout = target.triple, str(target.target_data)
    module.verify()
    if optimised:
        tuning = llvm.create_pipeline_tuning_options(speed_level=1)
        tuning.loop_unrolling = tuning.loop_vectorization = tuning.slp_vectorization = False
        passes = llvm.create_pass_builder(target, tuning)
        passes.getModulePassManager().run(module, passes)
    return bytes(target.emit_object(module))


def _give_up_after(seconds: float) -> None:
    while time.process_time() < seconds:
        time.sleep(0.05)
    os._exit(1)


if __name__ == "__main__":
    threading.Thread(target=_give_up_after, args=(float(sys.argv[1]),), daemon=True).start()
    sys.stdout.buffer.write(_object_code(sys.stdin.read(), optimised=True))
