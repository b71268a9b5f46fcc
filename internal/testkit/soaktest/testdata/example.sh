# Notes each call of the example's scripted agent. While log/hold exists, builders wait.
note() { echo "$1 $SLUICE_ROLE/$SLUICE_TASK" >>"$SOAK_WORLD/log/calls"; }
note begun
while [ "$SLUICE_ROLE" = builder ] && [ -e "$SOAK_WORLD/log/hold" ]; do sleep 0.05; done
sh "$SOAK_WORLD/examples/agent/agent.sh" "$1" && note finished
