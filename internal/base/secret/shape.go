package secret

import (
	"regexp"
	"strings"
	"sync"
)

// shape is how one kind of secret is spelled.
type shape struct {
	what string
	// starts holds the texts that it can begin with. A pattern is compiled only once one of them is seen.
	starts  []string
	pattern func() *regexp.Regexp
}

func newShape(what, rest string, starts ...string) shape {
	quoted := make([]string, len(starts))
	for i, start := range starts {
		quoted[i] = regexp.QuoteMeta(start)
	}
	return shape{what, starts, sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:` + strings.Join(quoted, "|") + `)` + rest)
	})}
}

// privateKey needs a body, since code that reads keys names their first line too. The key may stand in a string.
const privateKey = `[A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----` +
	`(?:(?:\r?\n|\\[nr])+[ \t]*[\w+/=][\w+/=-]{3,}(?:\r?\n|\\[nr])|(?s:.){0,120}?[A-Za-z0-9+/]{40})` +
	`(?:[\w+/=\s\\"',:]|-\w)*(?:-----END [A-Z0-9 ]*-----)?`

var shapes = sync.OnceValue(func() []shape {
	return []shape{
		newShape("a private key", privateKey, "-----BEGIN "),
		newShape("an age key", `[A-Z0-9]{58}`, "AGE-SECRET-KEY-1"),
		newShape("an AWS access key", `[A-Z0-9]{16}\b`, "AKIA", "ASIA"),
		newShape("a GitHub token", `[A-Za-z0-9]{36,}`, "ghp_", "gho_", "ghu_", "ghs_", "ghr_"),
		newShape("a GitHub token", `\w{50,}`, "github_pat_"),
		newShape("a GitLab token", `[\w-]{20,}`, "glpat-", "gldt-", "glrt-"),
		newShape("a Slack token", `[0-9]+-[A-Za-z0-9-]{10,}`, "xoxb-", "xoxp-", "xoxa-", "xoxr-", "xoxs-", "xapp-"),
		newShape("a Slack webhook", `T\w+/B\w+/\w{20,}`, "hooks.slack.com/services/"),
		newShape("a Stripe key", `[A-Za-z0-9]{16,}`, "sk_live_", "rk_live_", "sk_test_", "rk_test_", "whsec_"),
		newShape("a Google API key", `[\w-]{35}`, "AIza"),
		newShape("a Google OAuth secret", `[\w-]{28,}`, "GOCSPX-", "ya29."),
		newShape("an Anthropic key", `[a-z]+[0-9]{2}-[\w-]{20,}`, "sk-ant-"),
		newShape("an OpenAI key", `[\w-]{40,}`, "sk-proj-", "sk-svcacct-", "sk-admin-", "sk-or-v1-"),
		newShape("an OpenAI key", `[A-Za-z0-9]{48}\b`, "sk-"),
		newShape("a Hugging Face token", `[A-Za-z0-9]{34}\b`, "hf_"),
		newShape("an npm token", `[A-Za-z0-9]{36}\b`, "npm_"),
		newShape("a PyPI token", `[\w-]{50,}`, "pypi-AgE"),
		newShape("a RubyGems key", `[a-f0-9]{48}\b`, "rubygems_"),
		newShape("a Docker Hub token", `[\w-]{27,}`, "dckr_pat_"),
		newShape("a SendGrid key", `[\w-]{22}\.[\w-]{43}`, "SG."),
		newShape("a DigitalOcean token", `[a-f0-9]{64}`, "dop_v1_", "doo_v1_"),
		newShape("a Shopify token", `[a-fA-F0-9]{32}`, "shpat_", "shpss_", "shpca_"),
		newShape("a Vault token", `[\w-]{60,}`, "hvs."),
		newShape("an Azure storage key", `[A-Za-z0-9+/]{86}==`, "AccountKey="),
	}
})

// shapesIn returns the well-known tokens in a text.
func shapesIn(text string) []Match {
	var found []Match
	for _, s := range shapes() {
		if !containsAny(text, s.starts...) {
			continue
		}
		for _, at := range s.pattern().FindAllStringIndex(text, -1) {
			match := Match{Text: text[at[0]:at[1]], What: s.what}
			if !continuesWord(text[:at[0]], match.Text) && !strings.Contains(strings.ToLower(match.Text), "xxxxxxxx") {
				found = append(found, match)
			}
		}
	}
	return found
}

// continuesWord reports whether a match is only the end of something longer, as it may be in base64.
func continuesWord(before, match string) bool {
	if before == "" || match[0] == '-' || strings.HasSuffix(before, `\n`) {
		return false
	}
	last := rune(before[len(before)-1])
	return isTokenCharacter(last) && last != '-' && last != '_'
}
