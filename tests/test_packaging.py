import shutil
import subprocess
import sys
import tomllib
import zipfile
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement

ROOT = Path(__file__).parent.parent
HOMES = {"interpreter": "adut", "games": "adut/games", "grammar": "adut/grammar"}


def test_the_wheel_holds_every_file_and_runs_from_any_folder(tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    for folder in HOMES:
        built = shutil.ignore_patterns("__pycache__", "node_modules", "*-lock.json", "*.vsix")
        shutil.copytree(ROOT / folder, source / folder, ignore=built)
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, source)
    expected = {
        f"{home}/{path.relative_to(source / folder).as_posix()}"
        for folder, home in HOMES.items()
        for path in (source / folder).rglob("*")
        if path.is_file()
    }
    build = "import sys, setuptools.build_meta as backend; backend.build_wheel(sys.argv[1])"
    command = [sys.executable, "-c", build, tmp_path]
    subprocess.run(command, cwd=source, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert {name for name in wheel.namelist() if ".dist-info/" not in name} == expected
        wheel.extractall(site)

    script = (
        "import adut, adut.cli; print(adut.__file__); adut.cli.main(['run', 'elfern', '--json'])"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=site, check=True, capture_output=True, text=True
    )
    assert str(site) in done.stdout and '"winners"' in done.stdout


def test_the_oldest_allowed_version_of_a_dependency_suits_the_others():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    ours = [Requirement(line) for line in project["dependencies"]]
    oldest = {
        each.name: bound.version
        for each in ours
        for bound in each.specifier
        if bound.operator == ">="
    }
    theirs = [Requirement(line) for name in oldest for line in metadata.requires(name) or ()]
    assert [
        str(each)
        for each in theirs
        if each.name in oldest and not each.marker and oldest[each.name] not in each.specifier
    ] == []
