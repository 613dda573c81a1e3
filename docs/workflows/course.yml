# For the repository that holds a course's cases. Set the variable MAZEGRADE_GIT to mazegrade's git URL.
name: cases
on: [push, pull_request]
permissions:
  contents: read
jobs:
  cases:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable && cargo +stable install --locked --git "$MAZEGRADE_GIT"
        env:
          MAZEGRADE_GIT: ${{ vars.MAZEGRADE_GIT }}
      - run: mazegrade cases/ --format github
      - run: mazegrade cases/ --audit
