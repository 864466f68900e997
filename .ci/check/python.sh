# Lints all Python and type-checks its sources. Then tests the package as installed, outside the checkout.
root=$PWD
ruff check --no-cache --line-length 100 --select E,F,W,B,I,UP examples python
for source in examples/*.py python/hatch_build.py python/gild; do
  mypy --strict --ignore-missing-imports --cache-dir /dev/null "$source"
done

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
pip=("$TOOLS/python-tests/bin/pip" --quiet --disable-pip-version-check)
"${pip[@]}" wheel --no-deps --wheel-dir "$work" ./python
"${pip[@]}" install --force-reinstall --no-deps "$work"/gild-*.whl
cd "$work"
GILD_TEST_NO_SKIP=1 PYTHONDONTWRITEBYTECODE=1 "$TOOLS/python-tests/bin/pytest" -q -p no:cacheprovider "$root/python/tests"
