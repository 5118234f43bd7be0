"""One module for each command of `incmap`, with `add_arguments(parser)` and `run(context)`."""

COMMANDS = {
    "layers": "list one map row by row",
    "deps": "what a file pulls in",
    "rdeps": "what includes a file, and so is rebuilt when it changes",
    "why": "the shortest chain from A to B, and the fewest includes that hold it",
    "top": "the heaviest files",
    "cuts": "includes ranked by what removing them saves",
    "prove": "compile the best cuts, and make a patch of those that hold",
    "pch": "choose the headers to precompile, and measure what they save",
    "cycles": "files, components or folders that include one another",
    "dirs": "which folder includes which",
    "diff": "what changed since a git revision, or between two sites, exports or maps",
    "check": "fail CI on cycles, broken layers, growth or forbidden includes",
    "export": "write the graph for other tools",
}
