#!/bin/sh
# A scripted stand-in for a coding agent: no model runs. As a builder it copies prepared files from
# _answers, and as a reviewer it approves. Sluice calls it as it would any command: in a workspace,
# with the prompt's file as $1, and with SLUICE_ROLE and SLUICE_TASK set.
set -eu
answer=${0%/*}/_answers/$SLUICE_TASK

if [ "$SLUICE_ROLE" = reviewer ]; then
	echo "This reviewer is scripted: it reads nothing and approves everything."
	echo "VERDICT: OK"
	exit
fi

if [ ! -d "$answer" ]; then
	echo "This agent is scripted, and has no answer for $SLUICE_TASK."
	echo "STATUS: BLOCKED"
	exit
fi

if grep -q '^## Previous attempt failed' "$1"; then
	git checkout -q main -- . # undoes that attempt's edits
elif [ -d "$answer.first" ]; then
	answer=$answer.first
fi
cp -R "$answer/." .
echo "Scripted agent: copied the prepared code and tests for $SLUICE_TASK."
echo "STATUS: DONE"
