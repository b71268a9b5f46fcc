package node

import (
	"encoding/json"
	"errors"
	"io"
	"strings"

	"sluice/internal/base/testreport"
)

type jestFile struct {
	Name    string `json:"name"`
	Status  string `json:"status"`
	Message string `json:"message"`
	Tests   []struct {
		Ancestors []string `json:"ancestorTitles"`
		Title     string   `json:"title"`
		Status    string   `json:"status"`
		Failures  []string `json:"failureMessages"`
	} `json:"assertionResults"`
}

// readJestJSON holds the results of one test file in memory at a time.
func readJestJSON(r io.Reader, out *testreport.Collector) error {
	in := json.NewDecoder(r)
	if err := expect(in, '{'); errors.Is(err, io.EOF) {
		return nil
	} else if err != nil {
		return err
	}
	if err := readJestMembers(in, out); errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	} else if err != nil {
		return err
	}
	if _, err := in.Token(); !errors.Is(err, io.EOF) {
		return errors.New("text after the JSON object")
	}
	return nil
}

func readJestMembers(in *json.Decoder, out *testreport.Collector) error {
	found := false
	for in.More() {
		key, err := in.Token()
		if err != nil {
			return err
		}
		if key == "testResults" {
			found, err = true, readJestFiles(in, out)
		} else {
			err = skipValue(in)
		}
		if err != nil {
			return err
		}
	}
	if err := expect(in, '}'); err != nil || found {
		return err
	}
	return errors.New(`no "testResults"`)
}

func readJestFiles(in *json.Decoder, out *testreport.Collector) error {
	if err := expect(in, '['); err != nil {
		return err
	}
	for in.More() {
		var file jestFile
		if err := in.Decode(&file); err != nil {
			return err
		}
		if len(file.Name) > testreport.LongestSuiteName {
			return testreport.ErrLongSuiteName
		}
		file.report(out)
	}
	return expect(in, ']')
}

func (f *jestFile) report(out *testreport.Collector) {
	explained := false
	for _, test := range f.Tests {
		outcome := testreport.Skipped // pending, todo, disabled
		switch test.Status {
		case "passed":
			outcome = testreport.Passed
		case "failed":
			outcome, explained = testreport.Failed, true
		}
		out.Add(testreport.Case{
			Group: strings.Join(append([]string{f.Name}, test.Ancestors...), " > "),
			Name:  test.Title, Outcome: outcome, File: f.Name, Detail: strings.Join(test.Failures, "\n"),
		})
	}
	if f.Status == "failed" && !explained {
		out.Add(testreport.Case{Name: f.Name, Outcome: testreport.Failed, File: f.Name, Detail: f.Message, Whole: true})
	}
}

func expect(in *json.Decoder, delimiter json.Delim) error {
	token, err := in.Token()
	if err == nil && token != delimiter {
		return errors.New("expected " + delimiter.String())
	}
	return err
}

// skipValue goes token by token, because a coverage map can be far larger than the results.
func skipValue(in *json.Decoder) error {
	for depth := 0; ; {
		token, err := in.Token()
		switch token {
		case json.Delim('{'), json.Delim('['):
			depth++
		case json.Delim('}'), json.Delim(']'):
			depth--
		}
		if err != nil || depth == 0 {
			return err
		}
	}
}
