#!/bin/sh
# The playground builds for the browser, and plays there.
. tests/matrix/common.sh
quietly make web-test
echo "the playground plays in Chromium"
