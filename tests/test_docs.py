"""Run the examples in the README and the manual, each page in a folder of its own.

```python          is executed.
```console         each `$ adut ...` is run. What is printed under it must appear in its output,
                   with `...` for anything. It must succeed, unless it ends in `# fails`.
                   Commands marked `# interactive` are only checked to exist.
```game            must parse, as declarations or as statements; a whole game must also load and
                   pass its examples.
```game NAME.game  is also saved under that name; with `broken` after it, it is only saved.
```python NAME.py  is only saved.
"""

import doctest
import re
import shlex
from pathlib import Path

import pytest

import adut
from adut.api.examples import run_example
from adut.api.game import read_book
from adut.check import playing
from adut.cli import main
from adut.link.files import make_source
from adut.syntax.parser import parse

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
FENCE = re.compile(r"^```(\w+)([^\n]*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def page_name(page):
    return page.relative_to(ROOT).as_posix()


@pytest.mark.parametrize("page", PAGES, ids=page_name)
def test_examples_on_the_page_work(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "100")
    if page.name != "check.md":  # elsewhere `adut check` samples a tenth of its games
        for work in ("_NATIVE_WORK", "_LEAST_NATIVE_WORK", "_RIGGED_STEPS"):
            monkeypatch.setattr(playing, work, getattr(playing, work) // 10)
    names = {"__name__": "example"}
    for language, info, text in FENCE.findall(page.read_text(encoding="utf-8")):
        words = info.split()
        if words:
            Path(words[0]).write_text(text, encoding="utf-8")
        if language == "python" and not words:
            exec(compile(text, str(page), "exec"), names)
        elif language == "console":
            run_commands(text, capsys)
        elif language == "game" and "broken" not in words:
            check_rules(text, words)


@pytest.mark.parametrize("page", PAGES, ids=page_name)
def test_links_lead_somewhere(page):
    text = FENCE.sub("", page.read_text(encoding="utf-8"))
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", text)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def check_rules(text, words):
    if words or re.search(r"^(players|extends) ", text, re.MULTILINE):
        path = Path(words[0] if words else "example.game")
        path.write_text(text, encoding="utf-8")
        adut.load(path).start(seed=1)
        book = read_book(path)
        assert [
            each for example in book.examples for each in run_example(book, example).failures
        ] == []
        return
    try:
        parse(make_source("declarations", text))
    except adut.RuleError:
        parse(make_source("statements", f"phase example {{\n{text}}}"))


def run_commands(text, capsys):
    for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", text, re.MULTILINE):
        program, *arguments = shlex.split(command, comments=True)
        assert program == "adut", f"put `{command}` in an sh block"
        if command.endswith("# interactive"):
            arguments, shown = [*arguments, "--help"], ""
        capsys.readouterr()
        status, output = main(arguments), "".join(capsys.readouterr())
        assert status == command.endswith("# fails"), f"{command}\n{output}"
        flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
        wanted = f"...{shown.strip().rstrip('.')}..."
        assert doctest.OutputChecker().check_output(wanted, output, flags), f"{command}\n{output}"
