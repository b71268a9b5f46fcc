package config

import (
	"errors"
	"fmt"
	"strconv"
	"time"
)

// Duration is a length of time, written as seconds or as "45m". It is also a command-line flag.
type Duration struct {
	length time.Duration // in a struct, as TOML reads a whole number into an integer as it is
}

// UnmarshalText reads a positive length of time.
func (d *Duration) UnmarshalText(text []byte) error {
	written := string(text)
	if _, err := strconv.ParseFloat(written, 64); err == nil {
		written += "s"
	}
	parsed, err := time.ParseDuration(written)
	if err != nil || parsed <= 0 {
		return fmt.Errorf("%q is %w", text, errDuration)
	}
	d.length = parsed
	return nil
}

var errDuration = errors.New(`not a length of time, such as 90 (seconds) or "45m"`)

// MarshalText writes what UnmarshalText reads.
func (d Duration) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

func (d Duration) String() string {
	if d.length == 0 {
		return ""
	}
	return d.length.String()
}

// Set implements a command-line flag.
func (d *Duration) Set(text string) error { return d.UnmarshalText([]byte(text)) }

// Type names the flag's value in help.
func (*Duration) Type() string { return "duration" }
