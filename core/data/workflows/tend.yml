# Asks the ACIS App to catch up and do what is due: archival, re-verification, the monthly review.
name: ACIS tend

on:
  schedule:
    - cron: "23 5 * * *"
  workflow_dispatch:

permissions:
  contents: write # the least that may send a repository_dispatch

jobs:
  tend:
    runs-on: ubuntu-latest
    timeout-minutes: 5
    steps:
      - run: >-
          curl --fail-with-body --silent --show-error --retry 3
          --header "Authorization: Bearer $TOKEN"
          --header "Content-Type: application/json"
          --data '{"event_type": "acis-tend"}'
          "$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/dispatches"
        env:
          TOKEN: ${{ github.token }}
