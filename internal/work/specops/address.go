package specops

import (
	"fmt"
	"path/filepath"
	"strings"
)

// cutSecrets splits an address from the password, token or query in it. An ssh user is no secret.
func cutSecrets(address string) (public string, secrets []string) {
	scheme, rest, isURL := strings.Cut(address, "://")
	if !isURL || scheme == "file" {
		return address, nil
	}
	// A slash in a password hides where the host starts, so a colon with no port after it counts too.
	host, _, _ := strings.Cut(rest, "/")
	if _, port, _ := strings.Cut(host, ":"); !strings.Contains(host, "@") && strings.Trim(port, "0123456789") != "" {
		host = rest
	}
	if at := strings.LastIndexByte(host, '@'); at >= 0 {
		user, password, _ := strings.Cut(rest[:at], ":")
		rest, secrets = rest[at+1:], []string{password}
		if strings.Contains(scheme, "ssh") {
			rest = user + "@" + rest
		} else {
			secrets = append(secrets, user)
		}
	}
	rest, query, _ := strings.Cut(rest, "?")
	return scheme + "://" + rest, append(secrets, query)
}

func withoutSecrets(address string) string {
	public, _ := cutSecrets(address)
	return public
}

// scrub takes an address's secrets out of what git said.
func scrub(text, address string) string {
	public, secrets := cutSecrets(address)
	text = strings.ReplaceAll(text, address, public)
	for _, secret := range secrets {
		if len(secret) > 3 {
			text = strings.ReplaceAll(text, secret, "***")
		}
	}
	return text
}

// isRelative reports whether an address is a relative path, by git's rule: no colon before a slash.
func isRelative(address string) bool {
	first, _, _ := strings.Cut(filepath.ToSlash(address), "/")
	return address != "" && !filepath.IsAbs(address) && !strings.Contains(first, ":")
}

// locate resolves an address in the lock, whose paths start at the project.
func (s *session) locate(address string) string {
	if isRelative(address) {
		return filepath.Join(s.project.Root, address)
	}
	return address
}

// fromProject turns a path that starts at the current folder into one for the lock.
func (s *session) fromProject(address string) (string, error) {
	if !isRelative(address) {
		return address, nil
	}
	path, err := filepath.Abs(address)
	if err != nil {
		return "", fmt.Errorf("find the folder %s: %w", address, err)
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	path, err = filepath.Rel(s.project.Root, path)
	if err != nil {
		return "", fmt.Errorf("find the way from the project to %s: %w", address, err)
	}
	return filepath.ToSlash(path), nil
}

// sameOrigin reports whether two entries are versions of one pack.
func (s *session) sameOrigin(a, b Entry) bool {
	plain := func(e Entry) string {
		return strings.TrimSuffix(strings.TrimRight(s.locate(withoutSecrets(e.Repo)+e.PackRoot), "/"), ".git")
	}
	return a.PackID == b.PackID && plain(a) == plain(b)
}
