package jvm

import (
	"path"
	"slices"
	"strings"

	"sluice/internal/base/shell"
	"sluice/internal/base/stack/kit"
	"sluice/internal/base/testreport"
)

var (
	className = kit.Pattern(`^[\w.$]+$`)
	// methodName leaves out the parameters that reports add.
	methodName = kit.Pattern(`^([A-Za-z_]\w*)(?:\(\))?$`)
)

func narrowMaven(call []shell.Word, wanted kit.Wanted) []shell.Word {
	program, args := kit.CutAfter(call, "mvn", "mvnw")
	// In a later phase, Surefire would also run the tests that are meant for Failsafe.
	_, _, runsTests := kit.CutAt(args, "test")
	filters := filtersOf(wanted, "#")
	if !runsTests || filters == nil || len(wanted.Tests) == 0 && kit.HasFlag(args, "-Dtest") {
		return nil
	}
	args = slices.DeleteFunc(slices.Clone(args), func(word shell.Word) bool {
		return kit.HasFlag([]shell.Word{word}, "-Dtest")
	})
	// A trimmed stack trace hides that an assert statement is the product's.
	flags := []string{"-Dtest=" + strings.Join(filters, ","), "-DtrimStackTrace=false"}
	if len(wanted.Tests) > 0 {
		// Other modules have none of the tests, and the report shows whether they ran.
		flags = append(flags, "-Dsurefire.failIfNoSpecifiedTests=false", "-DfailIfNoTests=false")
	}
	return slices.Concat(program, args, shell.Words(flags...))
}

func narrowGradle(call []shell.Word, wanted kit.Wanted) []shell.Word {
	program, args := kit.CutAfter(call, "gradle", "gradlew")
	task := slices.IndexFunc(args, func(word shell.Word) bool { return strings.HasSuffix(":"+word.Value, ":test") })
	filters := filtersOf(wanted, ".")
	if task < 0 || filters == nil || kit.HasFlag(args, "--tests", "-x", "--exclude-task") {
		return nil
	}
	var flags []string
	for _, filter := range filters {
		flags = append(flags, "--tests", filter)
	}
	// The flags belong to the task before them.
	return slices.Concat(program, args[:task+1], shell.Words(flags...), args[task+1:])
}

// filtersOf names the wanted methods, each joined to its class, or else the classes.
func filtersOf(wanted kit.Wanted, joint string) []string {
	var classes []string
	for _, test := range wanted.Tests {
		class := test.Group
		if test.Whole {
			class = test.Name
		}
		if !className().MatchString(class) {
			return nil
		}
		classes = append(classes, class)
	}
	methods := wanted.Names(func(test testreport.Case) string {
		if method := kit.Captures(methodName(), test.Name); method != nil {
			return test.Group + joint + method[0]
		}
		return test.Group
	})
	if methods != nil {
		return methods
	}
	if classes == nil {
		isTest := func(file string) bool { return slices.Contains(sources, path.Ext(file)) && kit.HasTestName(file) }
		for _, file := range wanted.ChangedTests(isTest) {
			// The star takes in the nested classes.
			classes = append(classes, strings.TrimSuffix(path.Base(file), path.Ext(file))+"*")
		}
	}
	return kit.Distinct(classes)
}
