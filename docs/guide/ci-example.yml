# Save as .github/workflows/roco.yml, and set the repository variable ROCO_PACKAGE to what pip
# should install, such as git+https://example.com/your/copy/of/roco.git@TAG.
name: Memories

on: pull_request

permissions:
  contents: read

jobs:
  roco:
    runs-on: ubuntu-latest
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
      - name: Check the memories
        run: roco affected --diff-range "origin/$GITHUB_BASE_REF...HEAD" --exit-code --format github
