command -v gitea >/dev/null || {
  micromamba create -q -y -p "$TOOLS/gitea" -c conda-forge --no-deps gitea
  ln -sf "$TOOLS/gitea/bin/gitea" "$TOOLS/bin/gitea"
}
