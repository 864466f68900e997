# Lints the corpus and shows what each pull request changes, mention by mention.
# It needs no variable or secret, so it works for forks too. To fix the version of gild,
# set GILD_REF to one of its tags; GILD_SOURCE names another copy of its source.
name: gild
on: pull_request
permissions:
  contents: read
  security-events: write
jobs:
  lint:
    runs-on: ubuntu-latest
    env:
      BASE: ${{ github.event.pull_request.base.sha }}
      GILD_SOURCE: ${{ vars.GILD_SOURCE }}
      GILD_REF: ${{ vars.GILD_REF }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-go@v5
        with:
          go-version: stable
          cache: false
      - name: Install gild
        run: |
          git clone --depth 1 ${GILD_REF:+--branch "$GILD_REF"} "${GILD_SOURCE:-https://github.com/gild-corpus/gild.git}" "$RUNNER_TEMP/gild"
          go -C "$RUNNER_TEMP/gild" install ./cmd/gild
      - name: Diff
        run: |
          gild diff "$BASE...HEAD"
          gild diff "$BASE...HEAD" --format markdown >> "$GITHUB_STEP_SUMMARY"
      - name: Lint
        run: |
          gild lint HEAD --since "$BASE" --format sarif > "$RUNNER_TEMP/gild.sarif" || [ $? = 1 ]
          gild lint HEAD --since "$BASE"
      - name: Show the findings beside their lines
        if: ${{ !cancelled() }}
        continue-on-error: true # code scanning may not be switched on
        uses: github/codeql-action/upload-sarif@v3
        with:
          sarif_file: ${{ runner.temp }}/gild.sarif
