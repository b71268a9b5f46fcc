package stack_test

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/bmatcuk/doublestar/v4"

	"sluice/internal/base/stack"
	"sluice/internal/base/testreport"
)

// project maps tracked files to their content.
type project map[string]string

func (p project) open() (fstest.MapFS, []string) {
	fsys := fstest.MapFS{}
	for name, content := range p {
		fsys[name] = &fstest.MapFile{Data: []byte(content)}
	}
	return fsys, slices.Sorted(maps.Keys(p))
}

func (p project) detect(installed ...string) []stack.Suite {
	fsys, files := p.open()
	return stack.Detect(fsys, files, func(program string) bool { return slices.Contains(installed, program) })
}

func (p project) only(t *testing.T, installed ...string) stack.Suite {
	t.Helper()
	stacks := p.detect(installed...)
	if len(stacks) != 1 {
		t.Fatalf("%v has the stacks %v", p, stacks)
	}
	return stacks[0]
}

func TestWhichStacks(t *testing.T) {
	const jest = `{"scripts":{"test":"jest"}}`
	for _, tc := range []struct {
		want  string
		files project
	}{
		{"", project{"README.md": "", "sub/go.mod": ""}},
		{"go node", project{"go.mod": "", "a.go": "", "b.go": "", "package.json": jest, "a.js": ""}},
		{"node go", project{"go.mod": "", "a.go": "", "package.json": jest, "a.js": "", "b.ts": "", "vendor/b.go": "", "vendor/c.go": ""}},
		{"go", project{"go.mod": "", "a.go": "", "package.json": `{"devDependencies":{"prettier":"3"}}`, "requirements.txt": "mkdocs", "Makefile": "test:"}},
		{"node", project{"package.json": "{ broken"}},
		{"node", project{"a.test.mjs": "import test from 'node:test'"}},
		{"python", project{"tests/test_a.py": ""}},
		{"make", project{"Makefile": ".PHONY: test\ncheck test: all\n\t./run"}},
		{"", project{"Makefile": ".PHONY: test\ntest := 1\nunit-test:\n"}},
	} {
		var names []string
		for _, s := range tc.files.detect() {
			names = append(names, s.Name)
		}
		if got := strings.Join(names, " "); got != tc.want {
			t.Errorf("%v: got %q, want %q", tc.files, got, tc.want)
		}
	}
}

func TestUntrackedFilesAreNotEvidence(t *testing.T) {
	fsys, _ := project{"go.mod": "", "Makefile": "test:"}.open()
	if got := stack.Detect(fsys, nil, func(string) bool { return true }); got != nil {
		t.Errorf("got %v", got)
	}
}

func TestCompiledLanguages(t *testing.T) {
	for want, files := range map[string]project{
		"go test -json -count=1 ./...":           {"go.mod": ""},
		"go test -json -count=1 ./... ./cli/...": {"go.work": "go 1.26\nuse (\n\t.\n\t./cli // tool\n\t../other\n)\nreplace a => ./a\n"},
		"go test -json -count=1 ./api/...":       {"go.work": "use ./api\n"},
		"cargo test --no-fail-fast --workspace":  {"Cargo.toml": "[dependencies]\ninstant = '1'"},
		"INSTA_UPDATE=no cargo test":             {"Cargo.toml": "[dev-dependencies]\ninsta = '1'"},
		"mvn --batch-mode":                       {"pom.xml": ""},
		"./mvnw --batch-mode":                    {"pom.xml": "", "mvnw": ""},
		"gradle --no-daemon":                     {"build.gradle": ""},
		"./gradlew --no-daemon":                  {"settings.gradle.kts": "", "gradlew": ""},
	} {
		if got := files.only(t).Run; !strings.HasPrefix(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestNodeScripts(t *testing.T) {
	const (
		node   = "--test --test-reporter=spec --test-reporter-destination=stdout --test-reporter=junit --test-reporter-destination={report}"
		jest   = "--ci --bail=0 --passWithNoTests --json --outputFile={report}"
		vitest = "--bail=0 --passWithNoTests --reporter=default --reporter=junit --outputFile.junit={report}"
		plain  = "CI=true npm test"
	)
	for script, want := range map[string]string{
		"node --test": "node " + node,
		`c8 node --import tsx --test --watch --test-reporter dot "src/**/*.test.ts"`: "node " + node + ` --import tsx "src/**/*.test.ts"`,
		"eslint . && tsc && node --test dist":                                        `PATH="$PWD/node_modules/.bin:$PATH" && tsc && node ` + node + " dist",
		"cross-env TZ=UTC jest --watchAll -u --bail 2 -i src":                        "TZ=UTC node_modules/.bin/jest -i src " + jest,
		"node --experimental-vm-modules node_modules/jest/bin/jest.js":               "node --experimental-vm-modules node_modules/jest/bin/jest.js " + jest,
		"vitest watch --coverage.enabled --reporter verbose --dir src":               "CI=true vitest run --dir src " + vitest,
		"jest && npm run check:type:ts":                                              "node_modules/.bin/jest " + jest,
		"npm run unit":                                                               "npm run preunit && node_modules/.bin/jest " + jest,
		`echo "Error: no test specified" && exit 1`:                                  "node_modules/.bin/jest " + jest,
		"mocha":                          plain,
		"jest && playwright test":        plain,
		"node --test && jest":            plain,
		"npm run test:e2e && jest":       plain,
		"jest | tee log":                 plain,
		"node --test $(find . -name 'a)": plain,
		"jest &&":                        plain,
	} {
		got := project{"package.json": `{"devDependencies":{"jest":"30"},
			"scripts":{"pretest":"eslint .","preunit":"tsc","unit":"jest","test":` + strconv.Quote(script) + "}}"}.only(t)
		format := testreport.JUnit
		if want == plain {
			format = ""
		} else if strings.HasSuffix(want, jest) {
			format = "jest-json"
		}
		if got.Run != want || got.Report != format {
			t.Errorf("%s\n got %s (%s)\nwant %s", script, got.Run, got.Report, want)
		}
	}
}

func TestSetup(t *testing.T) {
	const (
		needs  = `{"dependencies":{"a":"1"}}`
		pip    = "python3 -m venv .venv && echo '*' > .venv/.gitignore && .venv/bin/python -m pip install --quiet "
		locked = `name = "pytest"`
		groups = "[dependency-groups]\ndev = [{include-group = 'test'}, 'ruff']\ntest = [{include-group = 'x'}, 'pytest', 'freezegun>=1']\n"
		extras = "[project]\ndependencies = ['attrs']\n[project.optional-dependencies]\ndocs = ['sphinx']\ndev = ['pytest>=8']\n"
	)
	for _, tc := range []struct {
		files           project
		installed, want string
	}{
		{project{"package.json": "{}"}, "", ""},
		{project{"package.json": needs}, "", "npm install --no-package-lock --no-audit --no-fund"},
		{project{"package.json": needs, "package-lock.json": ""}, "", "npm ci --no-audit --no-fund"},
		{project{"package.json": needs, "pnpm-lock.yaml": ""}, "corepack", "corepack pnpm install --frozen-lockfile"},
		{project{"package.json": needs, "yarn.lock": ""}, "yarn corepack", "yarn install --frozen-lockfile"},
		{project{"package.json": needs, "yarn.lock": "#\n__metadata:\n"}, "yarn", "yarn install --immutable"},
		{project{"package.json": needs, "bun.lock": ""}, "", "bun install --frozen-lockfile"},
		{project{"requirements.txt": "# tests\npytest==9\n"}, "pytest", ""},
		{project{"pytest.ini": ""}, "", pip + "pytest"},
		{project{"requirements.txt": "attrs", "requirements-dev.txt": "pytest-cov"}, "pytest", pip + "-r requirements.txt -r requirements-dev.txt pytest"},
		{project{"pyproject.toml": extras + "[build-system]\nrequires = ['hatchling']"}, "pytest", pip + "-e '.[dev]' pytest"},
		{project{"pyproject.toml": groups + extras}, "pytest", pip + "attrs 'freezegun>=1' pytest"},
		{project{"setup.py": "setup(extras_require={'test': ['mock']})"}, "pytest", pip + "-e '.[test]' pytest"},
		{project{"pyproject.toml": groups + extras, "uv.lock": locked}, "uv", "uv sync --frozen --extra dev --group test"},
		{project{"pyproject.toml": extras, "uv.lock": locked}, "", pip + "attrs pytest"},
		{
			project{"pyproject.toml": "[tool.poetry]", "poetry.lock": locked},
			"poetry",
			"env -u VIRTUAL_ENV -u CONDA_PREFIX POETRY_VIRTUALENVS_IN_PROJECT=true poetry install --no-interaction",
		},
	} {
		got := tc.files.only(t, strings.Fields(tc.installed)...)
		if got.Setup != tc.want {
			t.Errorf("%v\n got %s\nwant %s", tc.files, got.Setup, tc.want)
		}
	}
}

func TestPythonImportsTheCheckout(t *testing.T) {
	for file, want := range map[string]string{"src/shop/cart.py": `"$PWD/src:$PWD"`, "shop/cart.py": `"$PWD"`, "src/__init__.py": `"$PWD"`} {
		if got := (project{"pyproject.toml": "", file: ""}).only(t, "pytest").Run; !strings.Contains(got, "PYTHONPATH="+want+" pytest ") {
			t.Errorf("%s: %s", file, got)
		}
	}
}

func TestPythonInstallsAPackageThatNeedsIt(t *testing.T) {
	for _, tc := range []struct {
		manifest, source string
		installs         bool
	}{
		{"", "import os", false},
		{"", "from importlib.metadata import version", true},
		{"[project.scripts]\nshop = 'shop:main'", "", true},
		{"[project.scripts]\ninstalled = 'shop:main'", "", false},
		{"[project.entry-points.pytest11]\nshop = 'shop'", "", true},
		{"[tool.setuptools_scm]\nversion_file = 'shop/_version.py'", "", true},
	} {
		files := project{"pyproject.toml": "[build-system]\nrequires = []\n" + tc.manifest, "shop/cart.py": tc.source}
		setup := files.only(t, "pytest", "installed").Setup
		if strings.Contains(setup, "-e .") != tc.installs {
			t.Errorf("%q with %q has the setup %q", tc.manifest, tc.source, setup)
		}
	}
}

func TestPathsTellTestsFromCode(t *testing.T) {
	for _, tc := range []struct{ manifest, content, tests, code string }{
		{"go.mod", "", "a_test.go a/testdata/in.txt", "a.go latest.go"},
		{"Cargo.toml", "", "tests/a.rs a/tests/data/in.txt src/a/tests.rs", "src/lib.rs src/contests.rs"},
		{"pom.xml", "", "src/test/java/A.java a/src/test/resources/in.txt", "src/main/java/Test.java"},
		{"build.gradle", "", "a/src/test/kotlin/A.kt src/jvmTest/A.kt", "src/main/kotlin/A.kt"},
		{"pytest.ini", "", "test_a.py a/b_test.py conftest.py tests/data/in.txt", "a/testing.py latest.py"},
		{
			"package.json", `{"scripts":{"test":"node --test './checks/*.js'"}}`,
			"a.test.ts test/a.js a/test-b.mjs a/__snapshots__/a.snap checks/a.js", "src/a.js latest.js",
		},
	} {
		paths := project{tc.manifest: tc.content}.only(t).Paths
		for file := range strings.FieldsSeq(tc.tests + " " + tc.code) {
			got := slices.ContainsFunc(paths, func(glob string) bool { return doublestar.MatchUnvalidated(glob, file) })
			if got != slices.Contains(strings.Fields(tc.tests), file) {
				t.Errorf("%s: %s is a test: %v", tc.manifest, file, got)
			}
		}
	}
}
