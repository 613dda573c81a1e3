# For the repository that holds a course's cases. Set the variable MAZEGRADE_GIT to mazegrade's URL on GitHub.
name: cases
on: [push, pull_request]
permissions:
  contents: read
jobs:
  cases:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - run: curl -fsSL "${MAZEGRADE_GIT%.git}/releases/latest/download/mazegrade-x86_64-linux.tar.gz" | sudo tar -xz -C /usr/local/bin
        shell: bash
        env:
          MAZEGRADE_GIT: ${{ vars.MAZEGRADE_GIT }}
      - run: mazegrade cases/ --format github
      - run: mazegrade cases/ --audit
