package proof

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
)

// DebtFile holds what a project's checks found when it adopted Sluice.
const DebtFile = ".sluice/debt.toml"

// Debt is what one failing check is known to find.
type Debt struct {
	// Findings holds one entry for each, as "file: message #hash", where the hash is of the source line.
	Findings []string `toml:"findings,multiline,omitempty" json:"findings,omitempty"`
	// Lines is the length of the output, for a tool whose findings cannot be told apart.
	Lines int `toml:"lines,omitempty" json:"lines,omitempty"`
}

// Size returns how many findings the debt stands for.
func (d Debt) Size() int { return len(d.Findings) + d.Lines }

// Beyond returns the findings that known does not excuse, and reports whether it excuses all. A
// finding may move with its file, so those of files that are gone match under any name.
func (d Debt) Beyond(known Debt, exists func(file string) bool) (fresh []string, excused bool) {
	if len(d.Findings) == 0 || len(known.Findings) == 0 {
		return d.Findings, len(d.Findings) == 0 && d.Lines > 0 && d.Lines <= known.Lines
	}
	left := map[string]int{}
	for _, entry := range known.Findings {
		if file, rest, _ := strings.Cut(entry, ": "); !exists(file) {
			entry = rest
		}
		left[entry]++
	}
	for _, entry := range d.Findings {
		_, moved, _ := strings.Cut(entry, ": ")
		switch {
		case left[entry] > 0:
			left[entry]--
		case left[moved] > 0:
			left[moved]--
		default:
			fresh = append(fresh, entry)
		}
	}
	return fresh, len(fresh) == 0
}

// debtVersion is the format of the debt file. Version 1 has no tests.
const debtVersion = 2

// Debts is the content of the debt file.
type Debts struct {
	Version int `toml:"version"`
	// FailingTests holds the tests that a person has accepted as failing.
	FailingTests []string `toml:"failing_tests,multiline,omitempty"`
	// Checks holds the debt of each check, by its name.
	Checks map[string]Debt `toml:"checks"`
}

// ReadDebt returns a project's debts. A project without the file has none.
func ReadDebt(source document.Source) (Debts, error) {
	file := Debts{Checks: map[string]Debt{}}
	doc, err := document.Read(source, DebtFile)
	if errors.Is(err, fs.ErrNotExist) {
		return file, nil
	}
	if err == nil {
		err = doc.CheckTOML()
	}
	if err != nil {
		return Debts{}, err
	}
	err = toml.Unmarshal([]byte(doc.Text), &file)
	if err == nil && file.Version >= 1 && file.Version <= debtVersion {
		return file, nil
	}
	line := 1
	if decode, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ = decode.Position()
	}
	message := fmt.Sprintf("this is not a debt file of version 1 to %d", debtVersion)
	const fix = "restore it from git, or delete it and run `sluice adopt`"
	return Debts{}, finding.New("bad_debt", message, fix).At(DebtFile, line)
}

// EncodeDebt returns the debt file's content.
func EncodeDebt(debts Debts) ([]byte, error) {
	debts.Version = debtVersion
	content, err := toml.Marshal(debts)
	if err != nil {
		return nil, fmt.Errorf("write the debt: %w", err)
	}
	const heading = "# What the checks and tests found before Sluice. Landing lowers the checks' debt.\n"
	return append([]byte(heading), content...), nil
}
