# For a student's repository that holds the kit's cases/. Set the variable MAZEGRADE_GIT to mazegrade's git URL.
name: check
on: [push]
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 17
      - run: command -v ant || (sudo apt-get update && sudo apt-get install -y ant)
      - run: rustup update stable && cargo +stable install --locked --git "$MAZEGRADE_GIT"
        env:
          MAZEGRADE_GIT: ${{ vars.MAZEGRADE_GIT }}
      - run: mazegrade cases/ --submission . --format github
