# Each file in tests/ is a test, which passes if its namesake in src/ holds the same line.
status=0
cases=
for file in tests/*.txt; do
	name=${file#tests/} wanted= found= outcome=
	read -r wanted <"$file"
	[ -f "src/$name" ] && read -r found <"src/$name"
	[ "$found" = "$wanted" ] || outcome="<failure>src/$name holds the wrong thing</failure>" status=1
	cases="$cases<testcase name=\"$name\" file=\"$file\">$outcome</testcase>"
done
# Only once there is an agent's work to judge.
case $cases in *REQ*) [ -f "$SOAK_WORLD/log/fill-as-$SLUICE_ROLE" ] && cat /dev/zero >>"$SOAK_WORLD/disk/ballast/file" ;; esac
echo "<testsuite>$cases</testsuite>" >"$1"
exit $status
