# Lints the corpus and shows what each merge request changes, mention by mention.
# It needs no variable or secret, so it works for forks too. To fix the version of gild,
# set GILD_REF to one of its tags; GILD_SOURCE names another copy of its source.
gild:
  image: golang:latest
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0"
  before_script:
    - git clone --depth 1 ${GILD_REF:+--branch "$GILD_REF"} "${GILD_SOURCE:-https://github.com/gild-corpus/gild.git}" /tmp/gild
    - go -C /tmp/gild install ./cmd/gild
  script:
    - gild diff "$CI_MERGE_REQUEST_DIFF_BASE_SHA" HEAD
    - gild diff "$CI_MERGE_REQUEST_DIFF_BASE_SHA" HEAD -o changes.md
    - gild lint HEAD --since "$CI_MERGE_REQUEST_DIFF_BASE_SHA" --format sarif > gild.sarif || [ $? = 1 ]
    - gild lint HEAD --since "$CI_MERGE_REQUEST_DIFF_BASE_SHA"
  artifacts:
    when: always
    expose_as: changes by mention
    paths: [changes.md, gild.sarif]
