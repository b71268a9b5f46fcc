//go:build unix

package sandbox_test

import (
	"os"
	"testing"

	"sluice/internal/base/sandbox"
)

func TestRefreshed(t *testing.T) {
	const users = `{"a":{"expires":1,"token":"old","url":"mine"}}`
	for _, c := range []struct{ users, jobs, want string }{
		{users, `{"a":{"expires":2,"token":"new"}}`, `{"a":{"expires":2,"token":"new","url":"mine"}}`},
		{`{"id":"me"}`, `{"last_refresh":"now","helper":"run"}`, `{"id":"me","last_refresh":"now"}`},
		{users, `{"a":{"url":"elsewhere"},"b":{"token":"new"}}`, users},
		{users, `{"a":{"expires":0,"token":""}}`, users},
		{users, `{"a":{"token":{"command":"run"}}}`, users},
		{users, `{"a":{"tok`, users},
		{users, "plain", users},
		{users, "", users},
		{"sealed:old", "sealed:new", "sealed:new"},
	} {
		got := string(sandbox.Refreshed([]byte(c.users), []byte(c.jobs)))
		if got != c.want {
			t.Errorf("%s after %s gives %s, want %s", c.jobs, c.users, got, c.want)
		}
	}
}

func TestARefreshReachesTheUserAndOtherJobs(t *testing.T) {
	home := newHome(t, "one/other", "two/other")
	write(t, home+"/auth", `{"token":"old"}`)
	loginOf := func(job string) sandbox.Login {
		return sandbox.Login{
			User: home + "/auth", Folder: home + "/" + job, Copy: "auth",
			Agreed: home + "/agreed-" + job, Lock: home + "/lock",
		}
	}
	do := func(steps ...func() error) {
		t.Helper()
		for _, step := range steps {
			if err := step(); err != nil {
				t.Fatal(err)
			}
		}
	}
	one, two := loginOf("one"), loginOf("two")
	do(one.Begin, two.Begin)
	write(t, home+"/one/auth", `{"token":"new"}`)
	do(two.Sync, one.Sync, two.Sync, one.End)
	wantFiles(t, home, map[string]string{"auth": `{"token":"new"}`, "two/auth": `{"token":"new"}`})

	// No job logs in a user who has logged out.
	write(t, home+"/two/auth", `{"token":"newer"}`)
	do(func() error { return os.Remove(home + "/auth") }, two.End)
	wantFiles(t, home, map[string]string{"auth": ""})
}
