# Lints the corpus and shows what each merge request changes, mention by mention.
# Set the CI/CD variable GILD_SOURCE to the git URL of gild's source, and
# GILD_REF to a tag there if the version is to stay fixed.
gild:
  image: golang:latest
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0"
  before_script:
    - git clone --depth 1 ${GILD_REF:+--branch "$GILD_REF"} "${GILD_SOURCE:?set the variable GILD_SOURCE to the git URL of gild}" /tmp/gild
    - go -C /tmp/gild install ./cmd/gild
  script:
    - gild diff "$CI_MERGE_REQUEST_DIFF_BASE_SHA" HEAD
    - gild lint HEAD --since "$CI_MERGE_REQUEST_DIFF_BASE_SHA" --format sarif > gild.sarif || [ $? = 1 ]
    - gild lint HEAD --since "$CI_MERGE_REQUEST_DIFF_BASE_SHA"
  artifacts:
    when: always
    paths: [gild.sarif]
