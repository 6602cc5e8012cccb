"""The other ways to install and start Ravine."""

import json
import shutil
import subprocess
import sys
import sysconfig
import venv

import pytest

from tests.browser.driving import ROOT, Server, on_stage, wait_for

SHIPPED = ("app.py", "pages", "surfaces", "ravine", "optim_core", ".streamlit")
DESCRIBING = ("pyproject.toml", "requirements.txt", "README.md", ".gitignore")


def run(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """A new environment with Ravine from a git URL. It borrows only the dependencies from ours."""
    folder = tmp_path_factory.mktemp("install")
    source, home = folder / "source", folder / "venv"
    source.mkdir()
    for name in (*SHIPPED, *DESCRIBING):
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, source / name)
    author = ("-c", "user.name=Test", "-c", "user.email=test@example.org")
    for arguments in (("init",), ("add", "."), (*author, "commit", "-m", "All")):
        run("git", *arguments, cwd=source)
    venv.create(home)
    python = home / "bin" / "python"
    pip = (sys.executable, "-m", "pip", "--python", python)
    run(*pip, "install", "--no-deps", f"git+{source.as_uri()}")
    (packages,) = home.glob("lib/*/site-packages")
    top_level = {path.name for path in packages.iterdir() if not path.name.endswith("-info")}
    assert top_level == {"ravine", "optim_core"}
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    shutil.rmtree(source)
    return home


def test_an_installed_wheel_runs_from_another_folder(installed, visit, tmp_path):
    ravine = installed / "bin" / "ravine"
    where = run(
        installed / "bin" / "python", "-c", "import ravine; print(ravine.__file__)", cwd=tmp_path
    )
    assert where.startswith(str(installed))
    (tmp_path / "app.py").write_text("raise SystemExit('not this one')")
    scenario = {"surface": {"id": "saddle"}, "runners": [{"optimizer": "cg"}]}
    result = json.loads(run(ravine, "run", "-", "--json", input=json.dumps(scenario), cwd=tmp_path))
    assert result["runners"][0]["outcome"] == "converged"
    with Server(command=[ravine, "--no-browser", "--port"], cwd=tmp_path) as server:
        page = visit(server.url + "lessons?lang=zh")
        wait_for(page, "stage.draft.live.open")
        assert on_stage(page, "stage.setup.lang") == "zh"
        page.close()


def test_streamlit_run_is_the_same_app_with_the_same_safe_settings(visit, tmp_path):
    streamlit = [
        sys.executable,
        "-m",
        "streamlit",
        "run",
        ROOT / "app.py",
        "--server.headless=true",
    ]
    with Server(command=[*streamlit, "--server.port"], cwd=tmp_path) as server:
        page = visit(server.url + "escape")  # a deep link on a cold server
        wait_for(page, "stage.draft.live.open")
        assert server.addresses() == {"127.0.0.1"}
        page.close()
