# Add to .gitlab-ci.yml, and set the CI variable ROCO_PACKAGE to what pip should install, such as
# git+https://example.com/your/copy/of/roco.git@TAG.
roco:
  image: python:3.12
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH && $CI_COMMIT_BEFORE_SHA !~ /^0+$/
      variables:
        RANGE: $CI_COMMIT_BEFORE_SHA..HEAD
  variables:
    GIT_DEPTH: 0
  script:
    - pip install "$ROCO_PACKAGE"
    - git fetch origin "${CI_MERGE_REQUEST_TARGET_BRANCH_NAME:-$CI_COMMIT_BEFORE_SHA}"
    - roco affected --diff-range "${RANGE:-FETCH_HEAD...HEAD}" --exit-code --format gitlab > roco.json
  artifacts:
    when: always
    reports:
      codequality: roco.json
