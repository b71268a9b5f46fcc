# A scripted stand-in for a coding agent. What it does follows from its prompt and its files alone,
# so that a call which is cut off and made again comes to the same.
part=$SLUICE_TASK
step=first
case $SLUICE_ROLE.$part in
builder.*) grep -q -e 'holds the wrong thing' -e 'A label is missing' "$1" && step=second ;;
reviewer.*) [ -f "src/$part.label" ] && step=second ;;
esac
note() { echo "$1 $SOAK_START $SLUICE_SLOT $SLUICE_ROLE/$part/$step" >>"$SOAK_WORLD/log/calls"; }
trap 'note cut; exit 143' TERM

[ -f "$SOAK_WORLD/log/fill-as-$SLUICE_ROLE" ] && cat /dev/zero >>"$SOAK_WORLD/disk/ballast/file"
sleep 600 & # for Sluice to end
case $SLUICE_ROLE.$part.$step in
reviewer.REQ-003.first) echo 'A label is missing.' && echo 'VERDICT: KO' ;;
reviewer.*) echo 'VERDICT: OK' ;;
builder.*)
	echo "$part" >"tests/$part.txt" || exit
	sleep 0.02
	case $part.$step in
	REQ-002.first) echo wrong >"src/$part.txt" ;;
	REQ-003.second) echo label >"src/$part.label" ;;
	*) echo "$part" >"src/$part.txt" ;;
	esac || exit
	echo 'STATUS: DONE'
	;;
esac || exit
note finished
