# Outside the checkout, the demo runs from the built package, and from `go install` off a local git URL.
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
module=github.com/gild-corpus/gild

# Both are built from the files as they are now, in a repository of their own.
mkdir "$work/source"
git ls-files -z --cached --others --exclude-standard | tar --null --ignore-failed-read -T - -c | tar -x -C "$work/source"
cd "$work/source"
export GIT_CONFIG_GLOBAL=$work/gitconfig
git config --global user.name CI
git config --global user.email ci@example.org
git config --global "url.file://$work/source.insteadOf" "https://$module"
git init -q -b main
git remote add origin "https://$module"
git add .
git commit -q -m "The files under test"

GILD_ONE_TARGET=1 goreleaser release --snapshot --clean >"$work/log" 2>&1 || { cat "$work/log"; exit 1; }
dpkg-deb -x dist/gild_*_amd64.deb "$work/package"
GOBIN=$work/installed GOPRIVATE=$module go install "$module/cmd/gild@$(git rev-parse HEAD)"

cd "$work"
zgrep -q 'gild commit' package/usr/share/man/man1/gild.1.gz
bash -n package/usr/share/bash-completion/completions/gild
if ldd package/usr/bin/gild >/dev/null 2>&1; then
  echo "the packaged binary is not static"
  exit 1
fi
for gild in "$work/package/usr/bin/gild" "$work/installed/gild"; do
  rm -rf tour
  env -i "$gild" demo tour >/dev/null
  env -i "$gild" verify tour/travel-v1.1.zip
done
