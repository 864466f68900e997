# ruff and mypy, for the Python sources. They do not see what those import.
if ! "$TOOLS/bin/ruff" --version >/dev/null 2>&1 || ! "$TOOLS/bin/mypy" --version >/dev/null 2>&1; then
  need_debian python3 python3 python3-venv
  python3 -m venv "$TOOLS/python-checks"
  "$TOOLS/python-checks/bin/pip" install --quiet --disable-pip-version-check ruff==0.17.8 mypy==2.5.0
  ln -sf "$TOOLS/python-checks/bin/ruff" "$TOOLS/python-checks/bin/mypy" "$TOOLS/bin/"
fi
# The libraries that the package's tests hand corpora to.
if ! "$TOOLS/python-tests/bin/python" -c 'import datasets, pandas, pytest, spacy' 2>/dev/null; then
  need_debian python3 python3 python3-venv
  python3 -m venv "$TOOLS/python-tests"
  "$TOOLS/python-tests/bin/pip" install --quiet --disable-pip-version-check datasets pandas pytest spacy
fi
