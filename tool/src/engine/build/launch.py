# Runs the script that the first argument names. Python ends with status 1 on any exception, a
# syntax error included, and from a checker that status means "rejected". Here they end with 70.
import os
import sys

del sys.argv[0]
sys.path[0] = os.path.dirname(os.path.realpath(sys.argv[0]))
script = type(sys)("__main__")
script.__file__ = sys.argv[0]
launcher, sys.modules["__main__"] = sys.modules["__main__"], script
try:
    with open(script.__file__, "rb") as source:
        code = compile(source.read(), script.__file__, "exec")
    exec(code, vars(script))
except Exception:
    sys.excepthook(*sys.exc_info())
    sys.exit(70)
