name: Data contracts
on: pull_request

permissions:
  contents: read

jobs:
  diff:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # for transitive modes and the age of a deprecation
      - uses: OWNER/lastro@REF
        with:
          paths: contracts
          producer: migrations
          dialect: postgres
