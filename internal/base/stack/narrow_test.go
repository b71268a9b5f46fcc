package stack_test

import (
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"

	"sluice/internal/base/shell"
	"sluice/internal/base/stack"
	"sluice/internal/base/testreport"
)

func TestNarrow(t *testing.T) {
	type tests = []testreport.Case
	var (
		inGo     = tests{{Group: "shop/cart", Name: "TestFee/large"}, {Group: "shop/cart", Name: "TestFee"}, {Group: "shop", Name: "ExampleFee"}}
		inRust   = tests{{Group: "tests/fee.rs", Name: "fees"}, {Group: "shop (src/lib.rs)", Name: "tests::fee"}}
		inPython = tests{{Group: "tests.test_fee.Fee", Name: "test_each[a.b]"}}
		inNode   = tests{{Group: "fee > large", Name: "is free"}}
		inJest   = tests{{Group: "test/fee.test.js > fee", Name: "costs $5", File: "test/fee.test.js"}}
		inJava   = tests{{Group: "shop.FeeTest", Name: "free()"}, {Group: "shop.CartTest", Name: "each(int)[1]"}}
		many     tests
	)
	for i := range 900 {
		many = append(many, testreport.Case{Group: "shop", Name: "TestFee" + strconv.Itoa(i)})
	}
	const binOnPath = `env PATH="$PWD/node_modules/.bin:$PATH" sh -c `
	for _, tc := range []struct {
		command string
		tests   tests
		changed string
		want    string
	}{
		{"go test -json -count=1 ./...", inGo, "", "go test -json -count=1 -run '^(ExampleFee|TestFee)$' -vet=off shop shop/cart"},
		{"A=$B go test -tags db -run Fee $(go list ./...) 2>&1 | tee log", inGo[:1], "", "A=$B go test -tags db -run '^(TestFee)$' -vet=off shop/cart 2>&1 | tee log"},
		{"go vet ./... && go test ./... -run=Fee/large -vet=all", inGo[:1], "", "go vet ./... && go test -run=Fee/large -vet=off shop/cart"},
		{"gotestsum --junitfile {report} -- ./...", inGo[:1], "", "gotestsum --junitfile {report} -- -run '^(TestFee)$' -vet=off shop/cart"},
		{"go test -json ./...", many, "", "go test -json -vet=off shop"},
		{"go test ./...", nil, "cart/fee_test.go fee_test.go", "go test -vet=off . ./cart"},
		{"go test ./other/...", nil, "cart/fee_test.go", ""},
		{"go test ./...", nil, "cart/fee_test.go cart/testdata/fees.json", ""},
		{"go test ./... -golden dir", inGo, "", ""},
		{"go test ./a && go test ./b", inGo, "", ""},

		{"cargo test --no-fail-fast --workspace", inRust, "", "cargo test --no-fail-fast --workspace --lib --test=fee -- --exact fees tests::fee"},
		{"INSTA_UPDATE=no cargo +beta test --all-targets -- --test-threads=1", inRust[:1], "", "INSTA_UPDATE=no cargo +beta test --test=fee -- --test-threads=1 --exact fees"},
		{"cargo test", tests{{Group: "shop (doc)", Name: "src/lib.rs - fee"}}, "", "cargo test --doc"},
		{"cargo test", append(tests{{Group: "shop (doc)", Name: "src/lib.rs - fee"}}, inRust...), "", ""},
		{"cargo test --offline", nil, "tests/fee.rs", "cargo test --offline --test=fee"},
		{"cargo test --lib", nil, "tests/fee.rs", ""},

		{`PYTHONPATH="$PWD" uv run --no-sync --with pytest python -m pytest --maxfail=0 --junitxml={report}`, inPython, "tests/test_fee.py", `PYTHONPATH="$PWD" uv run --no-sync --with pytest python -m pytest tests/test_fee.py::Fee::test_each --maxfail=0 --junitxml={report}`},
		{".venv/bin/python -m pytest -q tests -m 'not slow' --cov", nil, "tests/test_fee.py tests/__init__.py", ".venv/bin/python -m pytest tests/test_fee.py -q -m 'not slow' --cov"},
		{"pytest", nil, "tests/test_fee.py tests/conftest.py", ""},
		{"cd api && pytest", nil, "api/test_fee.py", ""},
		{"python3 -m unittest discover -s tests -t . -v", nil, "tests/test_fee.py", "python3 -m unittest -v tests.test_fee"},
		{"python3 -m unittest discover tests", nil, "tests/test_fee.py", "python3 -m unittest discover tests -k 'test_fee.*'"},
		{"python3 -m unittest", nil, "tests/test_fee.py", ""},

		{"node --test --test-reporter=junit --test-reporter-destination={report} test/*.test.js", inNode, "test/fee.test.js test/data.json", `node --test --test-reporter=junit --test-reporter-destination={report} '--test-name-pattern=(fee)\s*$' test/fee.test.js`},
		{"node --test test/*.test.js", nil, "test/slow/fee.test.js", ""},
		{"node_modules/.bin/jest --ci --json --outputFile={report}", inJest, "", `node_modules/.bin/jest --ci --json --outputFile={report} '--testNamePattern=(costs \$5)\s*$' --runTestsByPath test/fee.test.js`},
		{"CI=true npx vitest run --passWithNoTests", nil, "test/fee.test.js", "CI=true npx vitest run test/fee.test.js"},
		{"CI=true npm test", nil, "test/fee.test.js", "CI=true " + binOnPath + `'"$@"' sh mocha test/fee.test.js`},
		{"corepack yarn run unit --outputFile={report}", nil, "test/fee.test.js", binOnPath + `'(tsc) && ("$@")' sh jest --outputFile={report} --runTestsByPath test/fee.test.js`},
		{"npm test --workspaces", nil, "test/fee.test.js", ""},
		{"node test/run.js", nil, "test/fee.test.js", ""},

		{"./mvnw --batch-mode clean test", inJava, "", "./mvnw --batch-mode clean test '-Dtest=shop.CartTest,shop.FeeTest#free' -DtrimStackTrace=false -Dsurefire.failIfNoSpecifiedTests=false -DfailIfNoTests=false"},
		{"mvn test", nil, "src/test/java/FeeTest.java", "mvn test '-Dtest=FeeTest*' -DtrimStackTrace=false"},
		{"mvn verify", inJava, "", ""},
		{"./gradlew cleanTest test --continue", inJava, "", "./gradlew cleanTest test --tests shop.CartTest --tests shop.FeeTest.free --continue"},

		{"make && ctest --test-dir build", nil, "tests/fee_test.c", "make && ctest --output-on-failure --test-dir build"},
		{"make -k test", inGo, "fee_test.go", ""},
		{"echo pytest", inPython, "tests/test_fee.py", ""},
		{"go test 'unclosed", inGo, "", ""},
	} {
		project := commit{"package.json": `{"scripts": {"test": "mocha 'test/**/*.js'", "preunit": "tsc", "unit": "jest"}}`}
		for file := range strings.FieldsSeq(tc.changed) {
			project[file] = ""
		}
		if got, ok := stack.Narrow(project, tc.command, tc.tests, strings.Fields(tc.changed)); got != tc.want || ok != (got != "") {
			t.Errorf("%s\n got %s\nwant %s", tc.command, got, tc.want)
		}
	}
}

func TestANarrowedNameStaysText(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("needs a POSIX shell")
	}
	const file = "test/it's {report} $HOME `id` \"a\".test.js"
	project := commit{file: "", "package.json": `{"scripts": {"test": "node --test"}}`}
	for _, command := range []string{"node --test --out={report}", "npm test -- --out={report}"} {
		narrowed, _ := stack.Narrow(project, command, nil, []string{file})
		argv, env, err := shell.Shell(strings.Replace(narrowed, "node --test", `printf "%s\n"`, 1), shell.Values{"report": {"a b"}})
		if err != nil {
			t.Fatal(err)
		}
		run := exec.Command(argv[0], argv[1:]...)
		run.Env = slices.Concat(run.Environ(), env)
		if out, err := run.Output(); err != nil || string(out) != "--out=a b\n"+file+"\n" {
			t.Errorf("%s printed %q, %v", narrowed, out, err)
		}
	}
}
