package stack

var testTarget = pattern(`(?m)^(?:[\w.-]+ +)*test(?: +[\w.-]+)* *::?(?:[^=:]|$)`)

func makefile(t *tree) []Stack {
	for _, name := range []string{"GNUmakefile", "makefile", "Makefile"} {
		if testTarget().MatchString(t.read(name)) {
			return []Stack{{
				Name: "make", Run: "make -k test",
				Paths: []string{"**/{test,tests,spec,testdata}/**", "**/test_*", "**/*{_test,.test,_spec}.*"},
			}}
		}
	}
	return nil
}
