"""How long the language server takes to answer, on the largest bundled game.

Usage: python tests/benchmarks/editor.py [KEYSTROKES]

Each request follows a change to the text at once, so it includes reading the file again.
"""

import asyncio
import statistics
import sys
import tempfile
import time
from pathlib import Path

import psutil

sys.path.insert(0, str(Path(__file__).parent.parent))

from adut.check import check
from adut.link.files import bundled
from support.editor import SERVER, Editor

EDITS = {  # some words of the game, and what is typed before them, with a space too many
    "in a phase": ("  if not re_wins:", "  add {n}  + sta‸ke to value\n"),
    "in a definition": ("12 - step - delay", "{n}  + de‸lay + "),
    "with an error": ("  if not re_wins:", "  add {n}  + sta‸ke to\n"),
}
REQUESTS = ("diagnostics", "completions", "hover", "definition", "outline", "fixes", "colours")


async def main(keystrokes):
    path = max(bundled().values(), key=lambda each: each.stat().st_size)
    whole = path.read_text("utf-8")
    for words, _ in EDITS.values():
        assert whole.count(words) == 1, f"{path.name} is now the largest: choose lines of it"
    client = await SERVER.start()
    editor, server = Editor(client, Path(tempfile.gettempdir())), psutil.Process(client._server.pid)
    await editor.start("visual_studio_code")

    async def timed(text, request):
        clock, cpu = time.perf_counter(), sum(server.cpu_times()[:2])
        await getattr(editor.type(text), request)()
        times = time.perf_counter() - clock, sum(server.cpu_times()[:2]) - cpu
        await editor.diagnostics()
        return [1000 * each for each in times]

    first, cpu = await timed(whole, "diagnostics")
    print(f"{path.name}: first diagnostics in {first:.0f} ms, with {cpu:.0f} ms of CPU")
    print(f"{'ms':29} median slowest  server's CPU, mean")
    for request in (*REQUESTS, "formatted"):
        for kind, (words, typed) in EDITS.items():
            texts = (typed.format(n=editor.version) for _ in range(keystrokes))
            times = [await timed(whole.replace(words, each + words), request) for each in texts]
            clock, cpu = zip(*times, strict=True)
            figures = statistics.median(clock), max(clock), statistics.mean(cpu)
            print(f"{request:12} {kind:15}", *(f"{each:7.0f}" for each in figures))

    await client.shutdown_session()
    await client.stop()
    start = time.process_time()
    check(path, games=0)
    print(f"The slower checks take {time.process_time() - start:.1f} s of CPU.")


if __name__ == "__main__":
    asyncio.run(main(int(sys.argv[1]) if sys.argv[1:] else 20))
