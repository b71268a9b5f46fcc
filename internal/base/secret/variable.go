// Package secret tells secrets from other text: by a variable's name, by a value that Sluice has seen, or by the
// shape of a well-known token. All redaction goes through it.
package secret

import (
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode"
)

var (
	// secretParts give a name away wherever they stand, as in APITOKEN.
	secretParts = []string{
		"TOKEN", "SECRET", "PASSWORD", "PASSWD", "PASSPHRASE", "CREDENTIAL", "APIKEY", "ACCESSKEY", "PRIVATEKEY",
		"WEBHOOK", "CONNECTION_STRING",
	}
	// secretWords do so only between underscores, unlike in KEYBOARD or AUTHOR.
	secretWords = []string{"KEY", "KEYS", "PASS", "PW", "PWD", "PAT", "AUTH", "DSN", "COOKIE", "CREDS", "JWT", "BEARER"}
	harmless    = []string{"PWD", "TOKENIZERS_PARALLELISM", "GIT_CONFIG_KEY_*"}
)

// LooksSecret reports whether a variable's name, or a password in its value, marks it as a secret.
func LooksSecret(name, value string) bool {
	name = strings.ToUpper(name)
	if Named(harmless, name) {
		return false
	}
	isSecretWord := func(word string) bool { return slices.Contains(secretWords, word) }
	return containsAny(name, secretParts...) ||
		slices.ContainsFunc(strings.Split(name, "_"), isSecretWord) ||
		strings.Contains(value, "PRIVATE KEY-----") ||
		strings.Contains(strings.ToLower(value), "password=") ||
		len(passwordsInAddresses(value)) > 0
}

// Named reports whether a variable's name is in a list, in which * stands for any text.
func Named(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matches, _ := path.Match(pattern, name) // a broken pattern names nothing
		return matches
	})
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// passwordsInAddresses returns the password of each address in a list, such as postgres://me:password@host.
func passwordsInAddresses(value string) []string {
	if !strings.Contains(value, "@") {
		return nil
	}
	var passwords []string
	for word := range strings.FieldsFuncSeq(value, func(r rune) bool { return r == ' ' || r == ',' }) {
		address, err := url.Parse(strings.TrimPrefix(word, "jdbc:"))
		if err != nil && strings.Contains(word, "://") {
			passwords = append(passwords, word) // one with odd characters in it
		} else if err == nil {
			if password, has := address.User.Password(); has {
				passwords = append(passwords, password)
			}
		}
	}
	return passwords
}

var (
	// describingEnds end the names of variables that say something about a secret, and hold none.
	describingEnds = []string{
		"FILE", "PATH", "DIR", "SOCK", "NAME", "USER", "USERNAME", "MODE", "TYPE", "HOST", "DOMAIN", "HEADER", "METHOD",
		"PROVIDER", "TTL", "EXPIRY", "ENABLED",
	}
	// usualValues are in the code of many projects, and keep nobody out.
	usualValues = []string{
		"password", "passw0rd", "postgres", "localhost", "changeme", "changeit", "disabled", "required", "testpass",
		"testpassword", "minioadmin", "placeholder", "undefined", "development", "12345678",
	}
)

// valuesOf returns the texts that would give a variable's secret away. Withholding a variable costs nothing, but
// these are refused in code, so a name alone is not enough: the value must be one that could be a secret.
func valuesOf(name, value string) []string {
	name, value = strings.ToUpper(name), strings.TrimSpace(value)
	if !LooksSecret(name, value) {
		return nil
	}
	candidates := passwordsInAddresses(value)
	describes := slices.Contains(describingEnds, name[strings.LastIndexByte(name, '_')+1:])
	plainAddress := strings.Contains(value, "://") && !slices.ContainsFunc(tokensIn(value), isRandom)
	if len(candidates) == 0 && !describes && !plainAddress && !isPath(value) {
		candidates = append(candidates, value)
	}
	// A key file or a list of secrets may be leaked in part.
	if !isPath(value) && !describes {
		random := slices.DeleteFunc(tokensIn(value), func(t string) bool { return !isRandom(t) })
		candidates = append(candidates, random...)
	}
	namesPassword := len(passwordsInAddresses(value)) > 0 || containsAny(name, "PASS", "SECRET", "TOKEN")
	return slices.DeleteFunc(candidates, func(text string) bool { return !couldBeSecret(text, namesPassword) })
}

func couldBeSecret(text string, namedAsPassword bool) bool {
	const shortest = 8
	onlyWords := !strings.ContainsFunc(text, func(r rune) bool {
		return !unicode.IsLower(r) && !strings.ContainsRune("-_. ", r)
	})
	onlyDigits := !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsDigit(r) })
	switch {
	case len(text) < shortest, onlyDigits && len(text) < 12:
		return false
	case slices.Contains(usualValues, strings.ToLower(text)), isPlaceholder(text):
		return false
	}
	return namedAsPassword || !onlyWords
}

// isPlaceholder reports whether a text only shows where a secret would go.
func isPlaceholder(text string) bool {
	lower := strings.ToLower(text)
	return containsAny(lower, "xxxxxx", "******", "${", "{{", "your_", "your-") || strings.HasPrefix(text, "<")
}

func isPath(value string) bool {
	return (strings.HasPrefix(value, "/") || strings.HasPrefix(value, "~/") || strings.HasPrefix(value, "./")) &&
		!isRandom(value) || strings.HasPrefix(value, "/tmp/") || strings.HasPrefix(value, "/home/")
}

// tokensIn returns the runs of characters that tokens and base64 are made of.
func tokensIn(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !isTokenCharacter(r) })
}

func isTokenCharacter(r rune) bool {
	return r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '-' || r == '+')
}

// isRandom reports whether a text holds a long run of letters and digits, as no word or name does.
func isRandom(text string) bool {
	const shortestRun = 16
	isSeparator := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	for run := range strings.FieldsFuncSeq(text, isSeparator) {
		mixed := strings.ContainsFunc(run, unicode.IsDigit) && strings.ContainsFunc(run, unicode.IsLetter)
		if len(run) >= shortestRun && mixed {
			return true
		}
	}
	return false
}
