"""What `tui/` relies on beyond Textual's public names, so that an upgrade fails here first."""

import ast
import inspect
from pathlib import Path

from textual.drivers.linux_driver import LinuxDriver
from textual.events import Key

from incmap_tui.tui import driver


def private_names(path):
    """Lists the private modules that a file imports, and the private attributes that it borrows."""
    nodes = list(ast.walk(ast.parse(path.read_text())))
    modules = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    own = {n.name for n in nodes if isinstance(n, ast.FunctionDef | ast.AsyncFunctionDef)}
    for function in nodes:
        if isinstance(function, ast.FunctionDef) and function.name == "__init__":
            inner = (node for node in ast.walk(function) if isinstance(node, ast.Attribute))
            own.update(node.attr for node in inner if isinstance(node.ctx, ast.Store))
        elif isinstance(function, ast.ClassDef):
            for line in function.body:
                if isinstance(line, ast.Assign | ast.AnnAssign):
                    own.update(node.id for node in ast.walk(line) if isinstance(node, ast.Name))
    used = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
    borrowed = {name for name in used - own if name[0] == "_" and name[1] != "_"}
    return {module for module in modules if "._" in module} | (borrowed - {"_replace"})


def test_the_parser_is_the_only_private_name_in_use():
    files = Path(driver.__file__).parent.glob("*.py")
    assert set().union(*map(private_names, files)) == {"textual._xterm_parser"}


def test_the_parser_takes_one_character_at_a_time():
    parser = driver.XTermParser()
    messages = [message for character in "j\x1b[A" for message in parser.feed(character)]
    assert [message.key for message in messages if isinstance(message, Key)] == ["j", "up"]
    assert list(parser.tick()) == []


def test_textuals_driver_still_reads_by_the_method_that_ours_replaces():
    source = inspect.getsource(LinuxDriver)
    for name in "self.run_input_thread()", "self.exit_event", "self.fileno":
        assert name in source
