package agent

import (
	"cmp"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"
)

// trouble is an error from an agent's own error channel. Nothing that a model or a tool said may
// be made into one: a test's log can hold "429" or "usage limit".
type trouble struct {
	fault   Fault
	message string
	resetAt time.Time
	// tries counts the requests in a row that failed.
	tries int
}

// persists reports whether retrying is better left to Sluice, which waits at no cost of time
// limits or attempts. One retry of a login may be a token's refresh.
func (t trouble) persists() bool {
	return t.fault == BadLogin && t.tries >= 2 ||
		t.fault == UsageLimit && t.tries >= 3 ||
		t.fault == Unavailable && t.tries >= 5
}

// classify returns the fault for a provider's error, or otherwise. The status is 0 if unknown.
func classify(status int, message string, otherwise Fault) Fault {
	switch {
	case status == http.StatusUnauthorized:
		return BadLogin
	case status == http.StatusTooManyRequests, status == http.StatusPaymentRequired:
		return UsageLimit
	case status >= http.StatusInternalServerError, status == http.StatusRequestTimeout:
		return Unavailable
	case status == http.StatusNotFound:
		return Broken // no such model
	case status == http.StatusForbidden:
		otherwise = BadLogin
	case status != 0:
		otherwise = Failed
	}
	return cmp.Or(faultInWords(message), otherwise)
}

// phrases tell the fault where there is no status, or where a provider gives a plain 400.
var phrases = []struct {
	fault Fault
	words []string
}{
	{UsageLimit, []string{
		"usage limit", "rate limit", "rate_limit", "too many requests", "quota", "resource_exhausted", "exhausted your",
		"credit balance", "out of credits", "spend limit", "spend cap",
	}},
	{BadLogin, []string{
		"unauthorized", "not logged in", "sign in again", "could not be refreshed", "token refresh failed",
		"invalid_grant", "api key not valid", "api key expired", "api key is missing", "invalid api key",
		"missing environment variable",
	}},
	{Unavailable, []string{
		"overloaded", "high demand", "at capacity", "service unavailable", "stream disconnected", "timed out",
		"fetch failed", "connection error", "connection failed", "unable to connect", "cannot connect",
		"econnrefused", "econnreset", "enotfound",
	}},
	{Broken, []string{"model not found", "model is not supported"}},
}

func faultInWords(message string) Fault {
	message = strings.ToLower(message)
	for _, group := range phrases {
		if slices.ContainsFunc(group.words, func(phrase string) bool { return strings.Contains(message, phrase) }) {
			return group.fault
		}
	}
	return ""
}

// capture returns the groups of a pattern's first match, or nil. Patterns are compiled here, for
// errors only, so that no start of Sluice pays for them.
func capture(pattern, text string) []string {
	if match := regexp.MustCompile(pattern).FindStringSubmatch(text); match != nil {
		return match[1:]
	}
	return nil
}

// after returns the time when a delay such as "90s" is over, or the zero time.
func after(delay string) time.Time {
	wait, err := time.ParseDuration(delay)
	if err != nil || wait <= 0 {
		return time.Time{}
	}
	return time.Now().Add(wait)
}
