#!/bin/sh
# Fails if proto/ would break a client of the latest release, which is the nearest tag of the form v1.2.3.
set -eu

if ! release=$(git describe --tags --abbrev=0 --match 'v[0-9]*' 2>/dev/null); then
  if [ "$(git rev-parse --is-shallow-repository)" != false ]; then
    echo "This is not a full clone, so the latest release cannot be found. Run: git fetch --unshallow --tags" >&2
    exit 1
  fi
  echo "There is no release tag yet, so proto/ was compared with nothing."
  exit 0
fi

buf breaking --against ".git#tag=$release"
echo "proto/ breaks no client of $release."
