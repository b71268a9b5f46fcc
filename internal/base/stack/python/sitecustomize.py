"""Points the editable installs of the user's checkout at Sluice's workspace.

Python imports this after it has read the .pth files through which installers link to a checkout.
"""
import os
import sys


def _within(path, folder):
    return path == folder or path.startswith(folder + os.sep)


def _moved(path):
    workspace = os.environ.get("SLUICE_WORKSPACE")
    if not workspace or not isinstance(path, str) or not os.path.isabs(path):
        return path
    real = os.path.realpath(path)
    if _within(real, workspace) or {"site-packages", "dist-packages"} & set(real.split(os.sep)):
        return path
    checkouts = os.environ.get("SLUICE_CHECKOUTS", "").split(os.pathsep)
    # An interpreter, an environment or the home folder may lie in the checkout without being part of it.
    others = [sys.prefix, sys.base_prefix, os.path.dirname(__file__), os.environ.get("TMPDIR", os.sep)]
    others = [os.path.realpath(other) for other in others]
    for checkout in sorted(filter(None, checkouts), key=len, reverse=True):
        if not _within(real, checkout):
            continue
        if any(_within(real, other) and not _within(checkout, other) for other in others):
            return path
        return workspace + real[len(checkout):]
    return path


def _move_table(table):
    for name, where in list(table.items()):
        table[name] = [_moved(path) for path in where] if isinstance(where, list) else _moved(where)


def _move_installs():
    sys.path[:] = [_moved(path) for path in sys.path]
    for name, module in list(sys.modules.items()):
        if name.startswith("__editable__"):  # setuptools
            _move_table(getattr(module, "MAPPING", {}))
            _move_table(getattr(module, "NAMESPACES", {}))
    for finder in sys.meta_path:
        _move_table(getattr(finder, "_redirections", {}))  # Hatch and PDM
        _move_table(getattr(finder, "known_source_files", {}))  # scikit-build


def _run_hidden_namesake():
    from importlib.machinery import PathFinder

    here = os.path.dirname(__file__)
    # A Sluice inside a job finds the outer one's copy of this file too.
    rest = [path for path in sys.path if os.path.basename(path) != os.path.basename(here)]
    spec = PathFinder.find_spec(__name__, rest)
    if spec and spec.loader:
        from importlib.util import module_from_spec

        sys.modules[__name__] = module_from_spec(spec)
        spec.loader.exec_module(sys.modules[__name__])


if sys.version_info[0] >= 3:
    _move_installs()
    _run_hidden_namesake()
