data-contracts:
  image: python:3.12
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: 0
  before_script:
    - pip install "lastro @ git+$LASTRO_REPOSITORY"
  script:
    - lastro diff --against "$CI_MERGE_REQUEST_DIFF_BASE_SHA" contracts --format junit > lastro.xml || true
    - lastro diff --against "$CI_MERGE_REQUEST_DIFF_BASE_SHA" contracts
  artifacts:
    when: always
    reports:
      junit: lastro.xml
