#!/bin/sh
# Lints the TypeScript, compiles it with --strict, and tests it against a real server.
# It needs Node.js 20.19 or later, and LOAM_BINARY, or else Go to build it.
set -eu

here=$(cd "$(dirname "$0")" && pwd)

case ${LOAM_BINARY:-} in
'') LOAM_BINARY=$here/../../bin/loam && make -C "$here/../.." build ;;
/*) ;;
*) LOAM_BINARY=$PWD/$LOAM_BINARY ;;
esac
export LOAM_BINARY

cd "$here"
if grep -q '"resolved":' package-lock.json; then
	echo "package-lock.json names a registry; run npm install in $here, where .npmrc leaves that out" >&2
	exit 1
fi
npm ci --ignore-scripts --no-audit --no-fund --loglevel error
rm -rf dist

npm run --silent lint &
lint=$!
status=0
npm test --silent || status=1
wait $lint || status=1
exit $status
