"""`nox` runs lint, types and tests. `nox -s slow` and `nox -s bench` take far longer."""

import os
import shutil
import sys
from pathlib import Path

import nox

nox.options.sessions = ["lint", "types", "tests"]
nox.options.default_venv_backend = "none"  # the sessions share one environment, which is installed once

ENVIRONMENT = Path(".nox", "env").absolute()
SYSTEM_PACKAGES = {"g++": "g++", "tclsh": "tcl", "chromium": "chromium"}  # program: Debian package
prepared = False


def run(session: nox.Session, program: str, *arguments: str) -> None:
    global prepared
    scripts = ENVIRONMENT / "bin"
    if not prepared:
        session.run(sys.executable, "-m", "venv", str(ENVIRONMENT))
        install = ("install", "--quiet", "--no-compile", "-c", "constraints.txt", "-e", ".[test,lint]")
        session.run(str(scripts / "pip"), *install)
        prepared = True
    session.run(
        str(scripts / program), *arguments, env={"PATH": f"{scripts}{os.pathsep}{os.environ['PATH']}"}
    )


def install_tools(session: nox.Session) -> None:
    """Everything that the tests drive, so that none of them skips."""
    missing = [package for program, package in SYSTEM_PACKAGES.items() if not shutil.which(program)]
    if missing and shutil.which("apt-get") and os.geteuid() == 0:
        session.run("apt-get", "update", "-qq", silent=True)
        apt = ("apt-get", "install", "-qq", "--no-install-recommends", *missing)
        session.run(*apt, env={"DEBIAN_FRONTEND": "noninteractive"}, silent=True)
    elif others := set(missing) - {"chromium"}:
        session.error(f"the tests need these system packages: {', '.join(sorted(others))}")
    elif missing:
        run(session, "playwright", "install", "chromium")
    run(session, "fastinv", "tools", "install")


@nox.session
def lint(session: nox.Session) -> None:
    run(session, "ruff", "check", ".")
    run(session, "ruff", "format", "--check", ".")


@nox.session
def types(session: nox.Session) -> None:
    run(session, "mypy")


@nox.session
def tests(session: nox.Session) -> None:
    install_tools(session)
    run(session, "pytest", "-n", "auto", "--dist", "worksteal", *session.posargs)


@nox.session
def slow(session: nox.Session) -> None:
    """The papers' sizes, and every open FPGA family with real tools."""
    install_tools(session)
    run(session, "pytest", "-n", "auto", "-m", "slow", *session.posargs)


@nox.session
def bench(session: nox.Session) -> None:
    """The speed targets. Name some to run only those: `nox -s bench -- planning cached`."""
    run(session, "python", "benchmarks/bench.py", *session.posargs)
