# Lints and type-checks every Python source.
mapfile -t sources < <(find . -name '*.py' -not -path '*/.*')
ruff check --no-cache --line-length 100 --select E,F,W,B,I,UP "${sources[@]}"
for source in "${sources[@]}"; do
  mypy --strict --ignore-missing-imports --cache-dir /dev/null "$source"
done
