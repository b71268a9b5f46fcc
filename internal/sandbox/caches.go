package sandbox

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// Caches is how build tools are to run inside the sandbox.
type Caches struct {
	Writable []string
	Env      []string
}

// CacheVariable tells a Sluice that runs inside a job which private cache to go on using.
const CacheVariable = "SLUICE_CACHE"

// bigDownloads are folders of the user's cache that tests read and that are too large to fetch again.
var bigDownloads = []string{"ms-playwright", "Cypress", "puppeteer", "selenium", "huggingface", "torch"}

// PrepareCaches returns the caches that jobs may write to, and creates those that are missing.
//
// Downloaded packages are shared with the user. What tools keep in the general cache folder, such
// as Go's compiled packages and test results, goes to private instead. A cache that the
// environment names is used as it is, unless it lies in a folder of never.
func PrepareCaches(private string, never []string, onPath func(program string) bool) Caches {
	private = cmp.Or(os.Getenv(CacheVariable), private)
	_ = os.MkdirAll(private, 0o700) // a tool will say so if it misses its cache
	if own, err := os.UserCacheDir(); err == nil && own != private {
		for _, name := range bigDownloads {
			if _, err := os.Stat(filepath.Join(own, name)); err == nil {
				_ = os.Symlink(filepath.Join(own, name), filepath.Join(private, name)) // usually there already
			}
		}
	}
	c := Caches{Env: []string{"XDG_CACHE_HOME=" + private, CacheVariable + "=" + private}}
	// Unless it can write to its home, which holds the user's programs too, pnpm puts its store in the project.
	c.Env = append(c.Env, "PNPM_HOME="+filepath.Join(private, "pnpm"))
	if os.Getenv("GOCACHE") == "" {
		c.Env = append(c.Env, "GOCACHE="+filepath.Join(private, "go-build"))
	}
	shared := packageStores(onPath)
	for _, entry := range os.Environ() {
		name, dir, _ := strings.Cut(entry, "=")
		switch {
		case !namesCache(name) || !filepath.IsAbs(dir):
		case slices.ContainsFunc(never, func(forbidden string) bool { return Within(Real(dir), forbidden) || Within(forbidden, Real(dir)) }):
			c.Env = append(c.Env, name+"="+filepath.Join(private, strings.ToLower(name)))
		default:
			shared = append(shared, dir+"/")
		}
	}
	for _, path := range shared {
		if strings.HasSuffix(path, "/") {
			_ = os.MkdirAll(path, 0o755)
		} else if file, err := os.OpenFile(path, os.O_CREATE|os.O_WRONLY, 0o644); err == nil {
			_ = file.Close()
		}
	}
	if home, err := os.UserHomeDir(); err == nil && runtime.GOOS == "darwin" {
		shared = append(shared, filepath.Join(home, "Library", "Caches")) // tools there pay no heed to XDG_CACHE_HOME
	}
	c.Writable = append(Except(shared, never), Real(private))
	return c
}

func namesCache(name string) bool {
	name = strings.ToUpper(name)
	return name != "XDG_CACHE_HOME" && name != CacheVariable && name != "RUNNER_TOOL_CACHE" &&
		(strings.HasSuffix(name, "CACHE") || strings.HasSuffix(name, "CACHE_DIR") || strings.HasSuffix(name, "CACHE_FOLDER") ||
			slices.Contains([]string{"GOTMPDIR", "CARGO_TARGET_DIR", "NPM_CONFIG_STORE_DIR", "NUGET_PACKAGES", "PYTHONPYCACHEPREFIX"}, name))
}

// packageStores returns where the installed tools keep downloads; folders end in a slash. Their
// settings and the programs that they install for the user are not among them.
func packageStores(onPath func(program string) bool) []string {
	home, err := os.UserHomeDir()
	if err != nil {
		return nil
	}
	var stores []string
	add := func(programs []string, variable, usual string, entries ...string) {
		if !slices.ContainsFunc(programs, onPath) {
			return
		}
		for _, entry := range entries {
			stores = append(stores, cmp.Or(os.Getenv(variable), filepath.Join(home, usual))+"/"+entry)
		}
	}
	if onPath("go") {
		gopath := append(filepath.SplitList(goSetting("GOPATH")), filepath.Join(home, "go"))[0]
		stores = append(stores, cmp.Or(goSetting("GOMODCACHE"), gopath+"/pkg/mod")+"/", gopath+"/pkg/sumdb/")
	}
	add([]string{"npm"}, "npm_config_cache", ".npm", "")
	add([]string{"yarn", "corepack"}, "YARN_GLOBAL_FOLDER", ".yarn/berry", "")
	add([]string{"bun"}, "BUN_INSTALL", ".bun", "install/cache/")
	add([]string{"uv"}, "XDG_DATA_HOME", ".local/share", "uv/python/")
	add([]string{"cargo"}, "CARGO_HOME", ".cargo", "registry/", "git/", ".package-cache", ".package-cache-mutate", ".global-cache")
	add([]string{"java"}, "MAVEN_USER_HOME", ".m2", "repository/", "wrapper/")
	add([]string{"java"}, "GRADLE_USER_HOME", ".gradle", "caches/", "wrapper/", "native/", "daemon/", "jdks/", "workers/", "notifications/", ".tmp/")
	add([]string{"dotnet"}, "NUGET_PACKAGES", ".nuget/packages", "")
	return stores
}

// goSetting reads a setting as the go command does: from the environment, or from `go env -w`.
func goSetting(name string) string {
	if value := os.Getenv(name); value != "" {
		return value
	}
	dir, _ := os.UserConfigDir()
	content, _ := os.ReadFile(cmp.Or(os.Getenv("GOENV"), filepath.Join(dir, "go", "env"))) // few people have one
	for line := range strings.Lines(string(content)) {
		if value, found := strings.CutPrefix(line, name+"="); found {
			return strings.TrimSpace(value)
		}
	}
	return ""
}

// TempEnv points programs at a job's private temp folder. The JVM has to be told apart.
func TempEnv(temp string) []string {
	java := strings.TrimSpace(os.Getenv("JAVA_TOOL_OPTIONS") + ` "-Djava.io.tmpdir=` + temp + `" -XX:-UsePerfData`)
	return []string{"TMPDIR=" + temp, "TMP=" + temp, "TEMP=" + temp, "JAVA_TOOL_OPTIONS=" + java}
}
