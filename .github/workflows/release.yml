# Publishes a static Linux binary for each tag such as v0.2.0.
name: release
on:
  push:
    tags: ["v*"]
permissions:
  contents: write
jobs:
  release:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable && rustup default stable
      - run: .ci/release
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --notes-file CHANGELOG.md target/mazegrade-x86_64-linux.tar.gz
        env:
          GH_TOKEN: ${{ github.token }}
