name: Prepare Debian
description: What the scripts need in a Debian 12 container, and cannot install with apt.

runs:
  using: composite
  steps:
    - uses: actions/setup-node@v5
      with:
        node-version: 20
        package-manager-cache: false
    - uses: mamba-org/setup-micromamba@v2
      with:
        init-shell: none
    # The checkout belongs to the runner's user, and the container runs as root.
    - run: git config --system --add safe.directory "$GITHUB_WORKSPACE"
      shell: bash
