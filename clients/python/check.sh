#!/bin/sh
# Lints the repository's Python, and tests the built wheel against a real server.
# It needs Python 3.11 or later, and LOAM_BINARY, or else Go to build it. Arguments go to pytest.
set -eu

here=$(cd "$(dirname "$0")" && pwd)
root=$here/../..
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'exit 1' HUP INT TERM

case ${LOAM_BINARY:-} in
'') LOAM_BINARY=$scratch/loam && (cd "$root" && go build -o "$LOAM_BINARY" ./cmd/loam) ;;
/*) ;;
*) LOAM_BINARY=$PWD/$LOAM_BINARY ;;
esac
export LOAM_BINARY PYTHONPYCACHEPREFIX="$scratch/pycache" RUFF_NO_CACHE=true
unset PYTHONPATH PYTHONDONTWRITEBYTECODE

python3 -m venv "$scratch/venv"
PATH=$scratch/venv/bin:$PATH
cd "$scratch"
install() { pip install --quiet --disable-pip-version-check --no-compile --constraint "$here/constraints.txt" "$@"; }
install hatchling
wheel=$(cd "$here" && hatchling build --target wheel --directory "$scratch" >/dev/null && echo "$scratch"/*.whl)
install "${wheel}[langgraph,agents]" mypy pytest ruff schemathesis

cd "$here"
mypy --strict --cache-dir /dev/null src &
types=$!
status=0
ruff check --config pyproject.toml "$root" || status=1
ruff format --config pyproject.toml --check "$root" || status=1
pytest --quiet -p no:cacheprovider --basetemp "$scratch/tests" "$@" || status=1
wait $types || status=1
exit $status
