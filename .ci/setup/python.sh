# ruff and mypy, for the Python sources. What those import is not installed.
if ! "$TOOLS/bin/ruff" --version >/dev/null 2>&1 || ! "$TOOLS/bin/mypy" --version >/dev/null 2>&1; then
  need_debian python3 python3 python3-venv
  python3 -m venv "$TOOLS/python-checks"
  "$TOOLS/python-checks/bin/pip" install --quiet --disable-pip-version-check ruff==0.17.8 mypy==2.5.0
  ln -sf "$TOOLS/python-checks/bin/ruff" "$TOOLS/python-checks/bin/mypy" "$TOOLS/bin/"
fi
