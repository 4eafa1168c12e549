"""Run `adut check --games 0` on unsaved text. That takes seconds, so it has a process of its own,
which leaves the server free to answer and can be ended as soon as the text changes."""

import asyncio
import pickle
import sys
from asyncio.subprocess import PIPE

from ..check.checker import check_book
from ..errors import Diagnostic, RuleError
from ..link.files import Bundle
from ..link.linker import link


async def full_check(bundle: Bundle) -> list[Diagnostic]:
    # -P keeps the author's folder, where a stray `json.py` may lie, off the import path.
    command = sys.executable, "-P", "-m", __name__
    process = await asyncio.create_subprocess_exec(*command, stdin=PIPE, stdout=PIPE)
    try:
        output, _ = await process.communicate(pickle.dumps(bundle))
    finally:
        if process.returncode is None:
            process.kill()
            await process.wait()
    if process.returncode:
        raise ChildProcessError("The full check has failed. The server's log says why.")
    found: list[Diagnostic] = pickle.loads(output)
    return found


def _main() -> None:
    bundle: Bundle = pickle.load(sys.stdin.buffer)
    try:
        found = check_book(link(bundle.sources[0], bundle), games=0).diagnostics
    except RuleError as error:
        found = error.diagnostics
    pickle.dump([each for each in found if each.code != "library"], sys.stdout.buffer)


if __name__ == "__main__":
    _main()
