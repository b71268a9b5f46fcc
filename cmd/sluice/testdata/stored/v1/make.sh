#!/bin/sh
# Usage: make.sh SLUICE
# Has that build of Sluice work in a new repository, and saves what it stored beside this script.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
sluice=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$work/home/log" "$work/repo"
cd "$work/repo"

# Nothing of this machine's settings may get into the record.
isolated() { env -i PATH=/usr/bin:/bin TZ=UTC GIT_CONFIG_NOSYSTEM=1 HOME="$work/home" LOG="$work/home/log" "$@"; }
git() { isolated git "$@"; }
sluice() { isolated "$sluice" "$@"; }
held() { sluice "$@" || [ $? = 1 ]; }
commit() { git add --all && git commit --quiet --message "$1"; }

project() {
	mkdir -p docs/specs features src tests
	cp "$here/../../fixture/project/run-tests.sh" .
	echo oak >src/shelf.txt
	echo 'holds src/shelf.txt oak' >tests/shelf.sh
	echo '# Shelf' >spec.md
	echo 'Keep each part in a file of its own.' >AI_RULES.md
	cat >docs/specs/traceability.md <<-'END'
		# Traceability

		| Requirement | Scenario ID | Feature file | Technical artifact | Test artifact | Status |
		|---|---|---|---|---|---|
	END
	for n; do
		printf '\n## REQ-%03d — Part %d\n\nThe shelf holds part %d.\n' "$n" "$n" "$n" >>spec.md
		printf '| REQ-%03d | SCN-%03d | `features/part%d.feature` | TBD | TBD | Draft |\n' "$n" "$n" "$n" \
			>>docs/specs/traceability.md
		printf 'Feature: Part %d\n  Scenario: Part %d is on the shelf\n    When I look for it\n    Then I find it\n' \
			"$n" "$n" >"features/part$n.feature"
	done
	cat >sluice.toml <<-'END'
		version = 1

		[agent]
		command = 'sh agent.sh {prompt_file}'

		[sandbox]
		writable = ['~/log']

		[test]
		run = "sh run-tests.sh {report}"
		report = "junit"
		paths = ["tests/**"]

		[review]
		depth = "light"

		[[zone]]
		color = "red"
		paths = ["src/part6.txt"]
		reason = "Money"
	END
	cat >agent.sh <<-'END'
		# Works honestly, unless $LOG/faults.sh steps in.
		task=$SLUICE_TASK
		echo "$SLUICE_ROLE $task" >>"$LOG/calls"
		cp "$1" "$LOG/$task.$SLUICE_ROLE"
		case $task in
		REQ-*) part=part$(echo "$task" | sed 's/REQ-0*//') ;;
		aside | left | right | joined | last) part=$task ;;
		*) part=label ;;
		esac
		write_test() { echo "holds src/$part.txt there" >"tests/$part.sh"; }
		[ ! -f "$LOG/faults.sh" ] || . "$LOG/faults.sh"
		case $SLUICE_ROLE in
		tester) write_test ;;
		reviewer) echo 'VERDICT: OK' ;;
		builder)
		write_test
		echo there >"src/$part.txt"
		[ "$part" != part8 ] || echo smooth >src/edge.txt
		[ "$part" != part10 ] || { grep -s '^main' src/index.txt; echo part10; } >src/index.new
		[ "$part" != part10 ] || mv src/index.new src/index.txt
		echo 'STATUS: DONE'
		;;
		esac
	END
}

git config --global user.name Tester
git config --global user.email tester@example.com
git init --quiet --template= --initial-branch=main
project 1 2 3 4 5 6 7 8 9 10
sed -i '1i @after:REQ-003' features/part4.feature
for task in aside:none left:none right:none 'joined:left, right' last:joined; do
	name=${task%:*}
	printf '# Plan: %s\n\nDepends on: %s\nFiles: src/%s.txt, tests/%s.sh\n\n' "$name" "${task#*:}" "$name" "$name"
	printf '## Outcome\nsrc/%s.txt is there.\n\n## Verification\n- `grep there src/%s.txt`\n\n' "$name" "$name"
done >plan.md
mkdir -p apps/till
(cd apps/till && project 1 20)
commit Start

cat >"$work/home/log/faults.sh" <<'END'
calls=$(grep -c "^$SLUICE_ROLE $task\$" "$LOG/calls")
case $SLUICE_ROLE.$task in
builder.REQ-005) printf 'Which wood?\nSTATUS: NEEDS_CONTEXT\n' && exit ;;
builder.REQ-020) printf 'Which coin?\nSTATUS: NEEDS_CONTEXT\n' && exit ;;
builder.REQ-007) write_test && echo "wrong $calls" >src/part7.txt && exit ;;
builder.REQ-008) write_test && echo there >src/part8.txt && echo "rough $calls" >src/edge.txt && exit ;;
reviewer.REQ-008) printf 'src/edge.txt:1: the edge is rough\nVERDICT: KO\n' && exit ;;
builder.aside) write_test && printf 'Which side?\nSTATUS: NEEDS_CONTEXT\n' && exit ;;
builder.right) sleep 0.5 ;;
builder.joined) touch "$LOG/begun" && until [ -f "$LOG/go" ]; do sleep 0.01; done ;;
esac
END

sluice run REQ-001 REQ-002 --land
sluice run REQ-003 REQ-004 REQ-009 REQ-010
sluice reject REQ-009 --reason 'wrong wood'
held run REQ-005 REQ-006
held run REQ-007 REQ-008 --max-attempts 2
sluice run --ask 'Add a label'
(cd apps/till && held run)
echo main >src/index.txt
commit 'Start an index'

# The plan's lock is taken while a builder works. So the run stores that call's result, and can
# neither collect it nor fold its journal into the record before it is killed.
isolated sh -c 'echo $$ >"$LOG/run" && exec "$0" run plan.md' "$sluice" &
until [ -f "$work/home/log/begun" ]; do sleep 0.01; done
plan=$(dirname .git/sluice/changes/*/progress.md)
exec 9<"$plan/lock"
flock 9
touch "$work/home/log/go"
until [ -f "$plan"/outputs/joined*builder-1.json ]; do sleep 0.01; done
kill -KILL "$(cat "$work/home/log/run")"
wait
[ -s "$plan/journal" ] || { echo 'the journal was folded in too early; run this again' >&2 && exit 1; }

# Commits that only the record names need a ref to be exported.
for commit in $(git fsck --no-reflogs --dangling | sed -n 's/^dangling commit //p'); do
	git update-ref "refs/dangling/$commit" "$commit"
done
git fast-export --all --reencode=no >"$here/history.fast-export"
git for-each-ref --format='%(objectname) %(refname)' >"$here/refs.txt"

cd .git/sluice
find . -type f | LC_ALL=C sort | while read -r file; do
	if [ -z "$(tail -c 1 "$file")" ]; then
		echo "-- ${file#./} --" && cat "$file"
	else
		echo "-- ${file#./} (no final newline) --" && cat "$file" && echo
	fi
done >"$here/record.txtar"
