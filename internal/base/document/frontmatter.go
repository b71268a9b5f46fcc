package document

import "strings"

// frontMatterEnd returns the number of lines that the front matter takes.
func frontMatterEnd(lines []Line) int {
	if len(lines) < 2 || strings.TrimSpace(lines[0].Text) != "---" {
		return 0
	}
	if first := lines[1]; first.Item || first.Level > 0 || !strings.Contains(first.Text, ":") {
		return 0 // the dashes are a rule
	}
	for i, line := range lines[1:] {
		if strings.TrimRight(line.Text, " \t") == "---" {
			return i + 2
		}
	}
	return 0
}

// FrontMatter returns the scalars and lists of the front matter as text, under lower-case keys
// such as "wave" and "must_haves.truths". It is not a YAML parser, since the files that models
// write are often not YAML, and "03" must stay "03".
func FrontMatter(lines []Line) map[string][]string {
	values := map[string][]string{}
	var top, key string
	var flow strings.Builder // a list in brackets that is still open
	depth := 0
	for _, line := range lines[:frontMatterEnd(lines)] {
		name, value, isPair := strings.Cut(line.Content, ":")
		switch {
		case line.Level > 0:
			continue
		case depth > 0:
			value = line.Content
		case line.Item:
			values[key] = append(values[key], unquote(withoutRemark(line.Content)))
			continue
		case !isPair:
			continue
		case line.Indent == 0:
			top = strings.ReplaceAll(strings.ToLower(name), "-", "_")
			key = top
		default:
			key = top + "." + strings.ToLower(name)
		}
		value = withoutRemark(value)
		if depth == 0 && !strings.HasPrefix(value, "[") {
			values[key] = appendScalar(values[key], value)
			continue
		}
		flow.WriteString(value)
		depth = max(depth+strings.Count(value, "[")-strings.Count(value, "]"), 0)
		if depth == 0 {
			values[key] = flowList(strings.TrimSuffix(flow.String()[1:], "]"))
			flow.Reset()
		}
	}
	return values
}

func flowList(text string) []string {
	list := []string{}
	for text = strings.TrimSpace(text); text != ""; text = strings.TrimSpace(text) {
		quoted := 0
		if text[0] == '"' || text[0] == '\'' {
			quoted = strings.IndexByte(text[1:], text[0]) + 1
		}
		value, rest, _ := strings.Cut(text[quoted:], ",")
		list = appendScalar(list, text[:quoted]+value)
		text = rest
	}
	return list
}

func appendScalar(list []string, value string) []string {
	value = unquote(strings.TrimSpace(value))
	if value == "" {
		return list
	}
	return append(list, value)
}

func withoutRemark(value string) string {
	if at := strings.Index(value, " #"); at >= 0 && strings.Count(value[:at], `"`)%2 == 0 {
		value = value[:at]
	}
	return strings.TrimSpace(value)
}

func unquote(value string) string {
	if len(value) >= 2 && (value[0] == '"' || value[0] == '\'') && value[len(value)-1] == value[0] {
		return value[1 : len(value)-1]
	}
	return value
}
