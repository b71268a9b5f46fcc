package plan

import (
	"path"
	"slices"
	"strings"

	"sluice/internal/base/document"
	"sluice/internal/base/risk"
)

const (
	extensions = `astro bash bat c cc cfg cjs clj cmake conf cpp cs csproj css csv cts cu dart env erb erl ex exs
		feature fs gd go gql gradle graphql h hbs heex hpp hs html http ini ipynb java jl js json jsonc jsonl jsx kt
		kts less lock lua m md mdx mjs mk ml mod mts nix php plist png prisma properties proto ps1 py pyi r razor rb
		rs rst sass scala scss sh sln sol sql sum svelte svg swift tf tmpl toml tpl ts tscn tsv tsx txt txtar vue
		xaml xml yaml yml zig`
	plainFiles = `Makefile Dockerfile Gemfile Rakefile Justfile justfile Procfile Jenkinsfile LICENSE CODEOWNERS
		.gitignore .gitattributes .dockerignore .editorconfig .env .env.example .npmrc .nvmrc .eslintrc .prettierrc
		.gitkeep`
	products = "node.js next.js nuxt.js vue.js react.js express.js three.js chart.js d3.js nest.js " +
		"alpine.js process.env"
)

var (
	lineSuffix = pattern(`(?::~?L?\d[\d,~:L–-]*|#L\d.*|::.*)$`)
	remark     = pattern(`\s+\([^()]*\)`)
	newMark    = pattern(`\((?:new|new file|create)\)`)
	doubt      = pattern(`\b(?:if|optional|optionally|maybe|possibly|or|e\.g|temporary|generated|gitignored|deleted|` +
		`unless|as needed)\b`)
	standIn    = pattern(`xxx|yyyy|nnn|timestamp|path/to/`)
	noChange   = pattern(`\b(?:read[ -]only|reference only|for reference|no changes?|unchanged|do not|not modified)\b`)
	afterPaths = pattern(`\s(?:—|–|--?)\s`)
)

// asPath returns a word as a path in the project, or "". Where a list of files is expected, a word
// needs less to look like one.
func asPath(word string, listed bool) string {
	word = strings.TrimRight(strings.TrimLeft(word, `"'`), `"',;:.!?`)
	if strings.ContainsAny(word, ":#") {
		word = lineSuffix().ReplaceAllString(word, "")
	}
	word = strings.TrimPrefix(strings.ReplaceAll(word, `\`, "/"), "./")
	if word == "" || len(word) > longestPath || strings.ContainsAny(word, " <>=:|\"'`") ||
		strings.ContainsAny(word[:1], "/~@$-") || strings.Contains(word, ".../") ||
		strings.HasSuffix(word, ")") || risk.Outside(path.Clean(word)) || path.Clean(word) == "." {
		return ""
	}
	base := path.Base(word)
	extension := strings.TrimPrefix(path.Ext(word), ".")
	isFile := among(base, plainFiles) ||
		among(extension, extensions) && base != "."+extension && !among(strings.ToLower(word), products)
	if isFile || strings.HasSuffix(word, "/") || strings.HasSuffix(word, "/**") ||
		listed && strings.ContainsAny(word, "/.") {
		return path.Clean(word)
	}
	return ""
}

// isArea reports whether a path stands for several files.
func isArea(file string) bool {
	return strings.ContainsAny(file, "*?{") ||
		!strings.Contains(path.Base(file), ".") && !among(path.Base(file), plainFiles)
}

// pathWords splits text where a path cannot go on. Brackets stay inside a word, as routes have them.
func pathWords(text string) []string {
	var all []string
	depth := 0
	separates := func(r rune) bool { return strings.ContainsRune(" \t\n`;，、。（）：", r) }
	for _, word := range strings.FieldsFunc(strings.ReplaceAll(text, "](", " "), separates) {
		if strings.HasPrefix(word, "**") && !strings.HasPrefix(word, "**/") ||
			strings.HasSuffix(word, "**") && !strings.HasSuffix(word, "/**") {
			word = strings.Trim(word, "*")
		}
		all = append(all, strings.FieldsFunc(strings.TrimRight(strings.TrimLeft(word, "(["), ")].,_"),
			func(r rune) bool {
				depth += strings.Count(string(r), "{") - strings.Count(string(r), "}")
				return r == ',' && depth <= 0
			})...)
	}
	return all
}

// declaredPaths reads a list of files, whose lines may start with a verb such as "Create:".
func declaredPaths(lines []document.Line) (paths, creates []string) {
	const looks = "read reference references ref see context inspect review verify check run use uses no not " +
		"do existing keep"
	var verb string
	margin, described := -1, false // of the item that lines may be nested in, and whether it named files
	for _, line := range lines {
		nested := margin >= 0 && line.Indent > margin
		if line.Blank() || line.Kind == document.Fence || line.Kind == document.Hidden || nested && described {
			continue
		}
		name, text := labelOf(line)
		if first, _, _ := strings.Cut(line.Content, ":"); name == "" || asPath(first, false) != "" {
			name, text = "", line.Content
		}
		found := listedPaths(text)
		if name != "" || !nested {
			verb = name
			margin = line.Indent
			described = line.Item && len(found) > 0
		}
		if first, _, _ := strings.Cut(verb, " "); among(first, looks) || verb == "" && noChange().MatchString(text) {
			continue
		}
		paths = append(paths, found...)
		if (among(verb, "create creates new") || newMark().MatchString(text)) &&
			!doubt().MatchString(withoutSpans(line.Content)) {
			creates = append(creates, slices.DeleteFunc(found, isVague)...)
		}
	}
	return paths, creates
}

// isVague reports whether a path may not be the name that a new file gets.
func isVague(file string) bool { return isArea(file) || standIn().MatchString(file) }

// listedPaths returns the paths that a line lists before it starts to describe them.
func listedPaths(text string) []string {
	text = afterPaths().Split(remark().ReplaceAllString(text, ""), 2)[0]
	var paths []string
	all := pathWords(text)
	onlyList := len(all) == 1 || strings.Count(text, ",") == len(all)-1
	for _, word := range all {
		listed := onlyList || strings.Contains(word, "/") && strings.Contains(text, "`"+word+"`")
		if file := asPath(word, listed); file != "" && !among(strings.ToLower(file), "n/a") {
			paths = append(paths, file)
		} else if len(paths) > 0 && !among(word, "and or + & / to → ->") {
			break
		}
	}
	return paths
}

// mentionedPaths returns the paths that prose asks to change, leaving out those that it only
// points to.
func mentionedPaths(prose []string) []string {
	const (
		looks  = "run verify check confirm ensure validate review read audit inspect see follow execute do don never"
		points = "see per from like using against reference references following matching matches match reads read " +
			"by with as not via on"
	)
	var paths []string
	for _, statement := range prose {
		if all := words(statement); len(all) == 0 || among(all[0], looks) {
			continue
		}
		pointing := 0 // how many more words a reference covers
		all := pathWords(statement)
		for i, word := range all {
			file := asPath(word, false)
			lower := strings.ToLower(word)
			switch {
			case file != "" && pointing <= 0:
				paths = append(paths, file)
			case file != "":
			case among(lower, "in into") && i > 0 &&
				among(strings.ToLower(all[i-1]), "as defined described specified documented listed shown"),
				among(lower, points), lower == "according":
				pointing = 2
			case among(lower, "in into"):
				pointing = 0
			default:
				pointing--
			}
		}
	}
	// A bare name beside its full path is the same file.
	tails := map[string]bool{}
	for _, full := range paths {
		for _, tail, more := strings.Cut(full, "/"); more; _, tail, more = strings.Cut(tail, "/") {
			tails[tail] = true
		}
	}
	return slices.DeleteFunc(paths, func(name string) bool { return tails[name] })
}
