"""Small checkouts, with or without git."""

import os
import subprocess

from projects import require

_GIT_VARIABLES = {
    "PATH": os.environ["PATH"],  # a test may narrow it
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_AUTHOR_NAME": "test",
    "GIT_AUTHOR_EMAIL": "test@example.invalid",
    "GIT_COMMITTER_NAME": "test",
    "GIT_COMMITTER_EMAIL": "test@example.invalid",
}


def write_files(folder, files):
    for name, text in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder


def texts(includes):
    """Each file is given as the names that it includes, one a line from the first."""
    return {
        path: "".join(f'#include "{name}"\n' for name in names.split()) + f"// {path}\n"
        for path, names in includes.items()
    }


def git(folder, *arguments):
    require("git")
    command = ["git", "-c", "protocol.file.allow=always", *map(str, arguments)]
    environment = os.environ | _GIT_VARIABLES
    run = subprocess.run(command, cwd=folder, env=environment, check=True, capture_output=True)
    return run.stdout.decode().strip()


def commit(folder, files):
    """It makes the repository too, if there is none."""
    write_files(folder, files)
    if not (folder / ".git").exists():
        git(folder, "init", "-b", "main")
    git(folder, "add", "-A")
    git(folder, "commit", "--allow-empty", "-m", "change")
    return folder


def everything_in(folder):
    return {p: (p.lstat().st_mtime_ns, p.lstat().st_size) for p in folder.rglob("*")}
