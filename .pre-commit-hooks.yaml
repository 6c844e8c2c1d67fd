- id: roco-check
  name: roco
  description: Block commits that change the code behind a memory without a review.
  entry: roco hooks check
  language: python
  pass_filenames: false
  always_run: true
  verbose: true
  stages: [pre-commit]
