- id: acis-check
  name: Validate decisions and run the gate
  entry: acis check --base HEAD
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit]

- id: acis-index
  name: Update the index of decisions
  entry: acis index
  language: python
  pass_filenames: false
  files: '\.(md|markdown|mdx|adoc|asciidoc|rst)$'
  stages: [pre-commit]

- id: acis-context
  name: Show the decision that the branch is named after
  entry: >-
    sh -c 'for id in $(git branch --show-current | grep -oE "[A-Za-z]+-[0-9]+|[0-9]{3,}");
    do shown=$(acis show "$id" 2>&1) && printf "%s\n" "$shown" && break; done; true'
  language: python
  pass_filenames: false
  always_run: true
  verbose: true
  stages: [post-checkout]
