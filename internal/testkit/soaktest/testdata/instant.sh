# A scripted stand-in for a coding agent that takes no time.
if [ "$SLUICE_ROLE" = builder ]; then
	echo "$SLUICE_TASK" >"tests/$SLUICE_TASK.txt"
	echo "$SLUICE_TASK" >"src/$SLUICE_TASK.txt"
else
	echo 'VERDICT: OK'
fi
