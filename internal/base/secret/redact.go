package secret

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
)

// Mark stands where a secret was. It needs no escaping in JSON, in a shell or in a string of any language.
const Mark = "REDACTED_BY_SLUICE"

// Redact takes the user's own secrets out of a text, and names a variable in place of its value.
// Made-up tokens stay, since a requirement may give one.
func (k *Known) Redact(text string) string {
	values := k.all()
	for _, v := range values {
		text = strings.ReplaceAll(text, v.text, v.standIn)
	}
	if !strings.Contains(text, cutMark) {
		return text
	}
	for _, v := range values {
		text = withoutCutSecret(text, v.text)
	}
	return text
}

// cutMark stands where Sluice has shortened a text.
const cutMark = "…"

// withoutCutSecret takes out what is left of a secret on either side of a cut.
func withoutCutSecret(text, secret string) string {
	const harmlessPart = 7
	for size := len(secret) - 1; size > harmlessPart; size-- {
		text = strings.ReplaceAll(text, secret[:size]+cutMark, Mark+cutMark)
		text = strings.ReplaceAll(text, cutMark+secret[len(secret)-size:], cutMark+Mark)
	}
	return text
}

// RedactOutput is Redact for what a program printed. That loses well-known tokens too, such as an agent's own login.
// It is also for all that goes into git or to a forge.
func (k *Known) RedactOutput(text string) string { return k.Redact(WithoutTokens(text)) }

// WithoutTokens takes out what has the shape of a well-known token.
func WithoutTokens(text string) string {
	for _, match := range shapesIn(text) {
		text = strings.ReplaceAll(text, match.Text, Mark)
	}
	return text
}

// RedactFile is RedactOutput for a file of output, in place. A missing file holds no secret.
func (k *Known) RedactFile(name string) error {
	content, err := os.ReadFile(name)
	if redacted := k.RedactOutput(string(content)); redacted != string(content) {
		err = os.WriteFile(name, []byte(redacted), 0o600)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("take the secrets out of an output: %w", err)
	}
	return nil
}
