package secret_test

import (
	"encoding/base64"
	"net/url"
	"strings"
	"testing"
	"testing/fstest"

	"sluice/internal/base/secret"
)

// The made-up tokens are put together here, so that no scanner takes this file for a leak.
var (
	random  = strings.Repeat("a1B2c3", 6)
	keyHead = "-----BEGIN RSA " + "PRIVATE KEY-----"
	keyTail = "-----END RSA " + "PRIVATE KEY-----"
)

func TestWhichVariablesAreKnown(t *testing.T) {
	for _, c := range []struct{ variable, known, harmless string }{
		{"DEPLOY_TOKEN=" + random, random, ""},
		{"DB_PASSWORD=correcthorse", "correcthorse", ""},
		{"DATABASE_URL=postgres://me:s3cretPw@db.example/shop", "s3cretPw", "db.example/shop"},
		{"SLACK_WEBHOOK=https://example.com/hook/" + random, random, "https://example.com/hook"},
		{"POSTGRES_PASSWORD=postgres", "", "postgres"},
		{"DATABASE_URL=postgres://postgres:postgres@localhost/test", "", "postgres://postgres:postgres@localhost/test"},
		{"SSH_AUTH_SOCK=/tmp/ssh-" + random + "/agent.1", "", "/tmp/ssh-" + random + "/agent.1"},
		{"GOOGLE_APPLICATION_CREDENTIALS=/etc/app/key.json", "", "/etc/app/key.json"},
		{"TOKEN_URL=https://example.com/oauth/token", "", "https://example.com/oauth/token"},
		{"SONAR_PROJECT_KEY=shelf-service", "", "shelf-service"},
		{"TOKEN_TTL=31536000", "", "31536000"},
		{"BUILD_ID=" + random, "", random},
	} {
		known := secret.NewKnown([]string{c.variable})
		if c.known != "" && strings.Contains(known.Redact("use "+c.known+"."), c.known) {
			t.Errorf("%s: %s is not redacted", c.variable, c.known)
		}
		if found := known.Find(c.harmless); len(found) > 0 {
			t.Errorf("%s: %s is taken for %s", c.variable, c.harmless, found[0].What)
		}
	}
}

func TestEverySpellingIsRedacted(t *testing.T) {
	const password = `p@ss "w0rd"&more/4711`
	known := secret.NewKnown([]string{"DB_PASSWORD=" + password})
	for _, text := range []string{
		password, `p@ss \"w0rd\"\u0026more/4711`, url.QueryEscape(password),
		base64.StdEncoding.EncodeToString([]byte(password + "\n")), password[:14] + "…", "…" + password[7:],
	} {
		if got := known.Redact(text); strings.Contains(got, "w0rd") || got == text {
			t.Errorf("%s becomes %s", text, got)
		}
	}
}

func TestSecretsInPrivateFiles(t *testing.T) {
	for name, content := range map[string]string{
		".env":             "PORT=3000\nexport STRIPE=" + random + " # live\n",
		".env.windows":     "\ufeffPORT=3000\r\nAPI_KEY=\"" + random + "\"\r\n",
		"local/keys.json":  `{"port": "3000", "client_secret": "` + random + `"}`,
		"local/keys.yml":   "port: 3000\ndatabase:\n  password: " + random + "\n",
		".npmrc":           "//example.com/:_authToken=" + random + "\n",
		"config/main.key":  random + "\n",
		"config/local.pem": keyHead + "\n" + random + "\n" + keyTail + "\n",
	} {
		known := secret.NewKnown(nil)
		known.AddFiles(fstest.MapFS{name: {Data: []byte(content)}}, func() []string { return strings.Split(name, "/")[:1] })
		if found := known.Find("const k = '" + random + "'"); len(found) == 0 || !found[0].Real {
			t.Errorf("the secret in %s is not known", name)
		}
		if found := known.Find("listen(3000)"); len(found) > 0 {
			t.Errorf("the port in %s is taken for a secret", name)
		}
		if known.CopyOf([]byte(content)) != name {
			t.Errorf("a copy of %s is not known for one", name)
		}
	}
}

func TestShapes(t *testing.T) {
	for text, want := range map[string]string{
		"token: ghp_" + random:                                  "a GitHub token",
		"id=AKIA" + strings.ToUpper(random[:16]):                "an AWS access key",
		`"sk_live_` + random + `"`:                              "a Stripe key",
		"sk-ant-" + "api03-" + random:                           "an Anthropic key",
		keyHead + "\nMIIEow\n" + keyTail:                        "a private key",
		`"` + keyHead + `\n` + random + `\n` + keyTail + `"`:    "a private key",
		`"` + keyHead + `\n" + body + "\n` + keyTail + `"`:      "",
		"if line == \"" + keyHead + "\" {\n\treturn true\n}\n":  "",
		"A key starts with " + keyHead + " and then its body\n": "",
		"ghp_" + strings.Repeat("x", 36):                        "",
		"sha512-Zm9vAKIA" + strings.ToUpper(random[:16]) + "+=": "",
		"class=task-" + random + random[:12]:                    "",
	} {
		got := ""
		if found := secret.NewKnown(nil).Find(text); len(found) > 0 {
			got = found[0].What
		}
		if got != want {
			t.Errorf("%s\nholds %q, want %q", text, got, want)
		}
	}
}

func TestFillsEnvFile(t *testing.T) {
	for _, c := range []struct {
		name, before, after string
		want                bool
	}{
		{".env", "", "PORT=1\n", true},
		{"web/.env.local", "", "A=b\n", true},
		{".env", "", "# PORT=1\nKEY=\nNAME=<yours>\n", false},
		{".env", "PORT=1\n", "PORT=2\n", false},
		{".env", "PORT=1\n", "PORT=1\nDB_PASSWORD=hunter2hunter2\n", true},
		{".env.test", "", "PORT=1\n", false},
		{".env.production", "", "API=" + random + "\n", true},
		{".env.example", "", "API_KEY=" + random + "\n", false},
		{"settings.ini", "", "PORT=1\n", false},
	} {
		var before []byte
		if c.before != "" {
			before = []byte(c.before)
		}
		if got := secret.FillsEnvFile(c.name, before, []byte(c.after)); got != c.want {
			t.Errorf("%s from %q to %q: %v", c.name, c.before, c.after, got)
		}
	}
}
