package job

import (
	"slices"

	"sluice/internal/base/secret"
)

// redact takes secrets out of all that an agent is told.
func (c *Call) redact(secrets *secret.Known) {
	c.Prompt = secrets.Redact(c.Prompt)
	for name, content := range c.Files {
		c.Files[name] = secrets.Redact(content)
	}
}

// redacted returns the result without the secrets that the job printed. Records, prompts, proofs and commit
// messages are all made from it.
func (r Result) redacted(secrets *secret.Known) Result {
	r.Tests, r.Found.Findings = slices.Clone(r.Tests), slices.Clone(r.Found.Findings)
	texts := []*string{&r.Text, &r.Message, &r.LeftOut}
	for i := range r.Tests {
		texts = append(texts, &r.Tests[i].Name, &r.Tests[i].Detail)
	}
	for i := range r.Found.Findings {
		texts = append(texts, &r.Found.Findings[i])
	}
	for _, text := range texts {
		*text = secrets.RedactOutput(*text)
	}
	return r
}
