name: ACIS
description: Makes what a team agrees in review stay true, with no server.

inputs:
  token:
    description: The workflow's token. It needs checks, contents, issues and pull-requests to write.
    default: ${{ github.token }}
  sandbox:
    description: Set to "true" to install bubblewrap, which goals with commands need.
    default: "false"

runs:
  using: composite
  steps:
    - if: inputs.sandbox == 'true'
      shell: bash
      run: |
        sudo apt-get update -qq && sudo apt-get install -qq bubblewrap
        sudo sysctl --quiet --ignore kernel.apparmor_restrict_unprivileged_userns=0
    - shell: bash
      run: '"$GITHUB_ACTION_PATH/script/setup"'
    - shell: bash
      run: '"$GITHUB_ACTION_PATH/script/acis" handle'
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
