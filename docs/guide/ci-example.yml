# Save as .github/workflows/roco.yml, and set the repository variable ROCO_PACKAGE to what pip
# should install, such as git+https://example.com/your/copy/of/roco.git@TAG.
name: Memories

on:
  pull_request:
  merge_group:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  roco:
    runs-on: ubuntu-latest
    env:
      # A merge queue and a push name the commit that they build on. A pull request names a branch.
      RANGE: ${{ !github.base_ref && format('{0}..HEAD', github.event.merge_group.base_sha || github.event.before) || '' }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install roco
        run: pip install "$ROCO_PACKAGE"
        env:
          ROCO_PACKAGE: ${{ vars.ROCO_PACKAGE }}
      - name: Fetch what a forced push replaced
        if: github.event.forced
        run: git fetch origin "${RANGE%..HEAD}"
      - name: Put the changes to the memories into the job summary
        run: roco affected --diff-range "${RANGE:-origin/$GITHUB_BASE_REF...HEAD}" --format markdown >> "$GITHUB_STEP_SUMMARY"
      - name: Check the memories
        run: roco affected --diff-range "${RANGE:-origin/$GITHUB_BASE_REF...HEAD}" --exit-code --format github
