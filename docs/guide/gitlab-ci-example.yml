# Add to .gitlab-ci.yml, and set the CI variable ROCO_PACKAGE to what pip should install, such as
# git+https://example.com/your/copy/of/roco.git@TAG.
roco:
  image: python:3.12
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: 0
  script:
    - pip install "$ROCO_PACKAGE"
    - git fetch origin "$CI_MERGE_REQUEST_TARGET_BRANCH_NAME"
    - roco affected --diff-range "FETCH_HEAD...HEAD" --exit-code --format gitlab > roco.json
  artifacts:
    when: always
    reports:
      codequality: roco.json
