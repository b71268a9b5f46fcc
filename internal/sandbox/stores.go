package sandbox

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const (
	javaOptions     = "JAVA_TOOL_OPTIONS"
	mavenRepository = "-Dmaven.repo.local"
)

// Stores returns the package stores of the installed tools, and the caches that the environment names.
func Stores(onPath func(program string) bool) []Store {
	var stores []Store
	for _, tool := range []struct {
		programs []string
		stores   func() []Store
	}{
		{[]string{"go"}, goStores},
		{[]string{"npm", "yarn", "corepack", "bun"}, nodeStores},
		{[]string{"python3", "python", "uv"}, pythonStores},
		{[]string{"cargo"}, cargoStores},
		{[]string{"java", "mvn", "gradle"}, javaStores},
		{[]string{"dotnet"}, dotnetStores},
	} {
		if slices.ContainsFunc(tool.programs, onPath) {
			stores = append(stores, tool.stores()...)
		}
	}
	stores = append(stores, namedStores(stores)...)
	for i, store := range stores {
		stores[i].User = ""
		if filepath.IsAbs(fromHome(store.User)) {
			stores[i].User = Real(store.User)
		}
	}
	return stores
}

// namedStores returns the caches that the environment names, other than the known ones.
func namedStores(known []Store) []Store {
	var stores []Store
	for _, entry := range os.Environ() {
		name, dir, _ := strings.Cut(entry, "=")
		isKnown := slices.ContainsFunc(known, func(s Store) bool { return slices.Contains(s.Variables, name) })
		if isKnown || !namesCache(name) || !filepath.IsAbs(dir) {
			continue
		}
		if info, err := os.Stat(dir); err != nil || info.IsDir() {
			stores = append(stores, Store{Name: "env-" + name, User: dir, Variables: []string{name}})
		}
	}
	return stores
}

func namesCache(name string) bool {
	if name == CacheVariable || name == "RUNNER_TOOL_CACHE" || slices.Contains(buildCacheVariables, name) {
		return false
	}
	return Named([]string{"*CACHE", "*CACHE_DIR", "*CACHE_FOLDER"}, strings.ToUpper(name))
}

func goStores() []Store {
	gopath := append(filepath.SplitList(goSetting("GOPATH")), "~/go")[0]
	return []Store{{
		Name: "go-modules", User: cmp.Or(goSetting("GOMODCACHE"), gopath+"/pkg/mod"),
		Variables: []string{"GOMODCACHE"},
		Scratch:   []string{"cache/**/*.lock"},
		Packages:  []string{"**/?*@*", "cache/download/**/*.{zip,ziphash,mod,info}", "cache/vcs/*/objects/pack/*"},
		Manifests: []string{"go.mod", "go.work"},
		Unpacked:  []string{"**/?*@*"}, Verify: "mod verify",
	}, {
		// Go keeps the state of the checksum database here, wherever the modules are.
		Name: "go-path", User: gopath, Variables: []string{"GOPATH"},
		Only: []string{"bin", "src"}, Packages: []string{"{bin,src}/*"},
	}}
}

func nodeStores() []Store {
	manifests := []string{"package.json"}
	npm := cmp.Or(os.Getenv("npm_config_cache"), os.Getenv("NPM_CONFIG_CACHE"),
		settingIn("~/.npmrc", `(?m)^cache\s*=\s*"?([^"\r\n]+)`), "~/.npm")
	bun := cmp.Or(os.Getenv("BUN_INSTALL_CACHE_DIR"), cmp.Or(os.Getenv("BUN_INSTALL"), "~/.bun")+"/install/cache")
	return []Store{{
		Name: "npm", User: npm, Variables: []string{"npm_config_cache", "NPM_CONFIG_CACHE"},
		Scratch:  []string{"_logs", "_npx", "_cacache/tmp"},
		Packages: []string{"_cacache/content-v2/*/*/*/*"}, Manifests: manifests,
	}, {
		Name: "yarn", User: cmp.Or(os.Getenv("YARN_GLOBAL_FOLDER"), "~/.yarn/berry"),
		Variables: []string{"YARN_GLOBAL_FOLDER"},
		Packages:  []string{"cache/*.zip"}, Manifests: []string{"yarn.lock", ".yarnrc.yml"},
	}, {
		Name: "bun", User: bun, Variables: []string{"BUN_INSTALL_CACHE_DIR"},
		Packages: []string{"?*@*", "@*/*@*"}, Manifests: []string{"bun.lock", "bun.lockb", "bunfig.toml"},
	}}
}

func pythonStores() []Store {
	interpreters := cmp.Or(os.Getenv("XDG_DATA_HOME"), "~/.local/share") + "/uv/python"
	manifests := []string{"pyproject.toml", "setup.py", "requirements*.txt", "uv.lock"}
	return []Store{{
		Name: "pip", User: os.Getenv("PIP_CACHE_DIR"), Variables: []string{"PIP_CACHE_DIR"},
		Packages: []string{"wheels/**/*.whl"}, Manifests: manifests,
	}, {
		// The user's is too large to copy. A hard link to a copy would pass for an edit of it.
		Name: "uv", User: os.Getenv("UV_CACHE_DIR"), Variables: []string{"UV_CACHE_DIR"},
		Only: []string{}, RefusesLinks: true, Env: []string{"UV_LINK_MODE=copy"},
		Scratch: []string{".tmp*", "{builds,environments,interpreter}-v*"},
	}, {
		Name: "uv-python", User: cmp.Or(os.Getenv("UV_PYTHON_INSTALL_DIR"), interpreters),
		Variables: []string{"UV_PYTHON_INSTALL_DIR"}, Packages: []string{"[!.]*"},
	}}
}

func cargoStores() []Store {
	return []Store{{
		Name: "cargo", User: cmp.Or(os.Getenv("CARGO_HOME"), "~/.cargo"), Variables: []string{"CARGO_HOME"},
		Only:    []string{"bin", "config", "config.toml", "credentials", "credentials.toml", "registry", "git"},
		Scratch: []string{".global-cache*", ".package-cache*"},
		Packages: []string{
			"{bin/*,config*,credentials*}", "registry/{src,cache}/*/*", "git/checkouts/*/*", "**/objects/pack/*",
		},
		Manifests: []string{"Cargo.toml"},
	}}
}

func javaStores() []Store {
	repository := cmp.Or(
		firstGroup(os.Getenv("MAVEN_OPTS")+" "+os.Getenv(javaOptions), mavenRepository+`=([^\s"]+)`),
		strings.Replace(settingIn("~/.m2/settings.xml", `<localRepository>\s*([^<]+?)\s*<`), "${user.home}", "~", 1),
		"~/.m2/repository")
	gradle := []string{"build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"}
	return []Store{{
		Name: "maven", User: repository, Variables: []string{mavenRepository},
		// A snapshot is written over in place.
		Packages: []string{"**/*[!T].{jar,war,pom,zip}", "**/*[!T].{jar,war,pom,zip}.sha1"},
		Scratch:  []string{"**/*.lastUpdated"}, Manifests: append([]string{"pom.xml"}, gradle...),
	}, {
		Name: "maven-home", User: cmp.Or(os.Getenv("MAVEN_USER_HOME"), "~/.m2"),
		Variables: []string{"MAVEN_USER_HOME"},
		Only:      []string{"wrapper"}, Packages: []string{"wrapper/dists/*/*"},
	}, {
		Name: "gradle", User: cmp.Or(os.Getenv("GRADLE_USER_HOME"), "~/.gradle"),
		Variables: []string{"GRADLE_USER_HOME"},
		Scratch: []string{
			"{daemon,workers,native,notifications,.tmp}",
			"caches/{[0-9]*,jars-*,transforms-*,journal-*,build-cache-*}",
		},
		Packages:  []string{"caches/modules-2/files-2.1/*/*/*/*", "wrapper/dists/*/*/gradle-*[0-9]", "jdks/*[0-9]"},
		Manifests: gradle,
	}}
}

func dotnetStores() []Store {
	return []Store{{
		Name: "nuget", User: cmp.Or(os.Getenv("NUGET_PACKAGES"), "~/.nuget/packages"),
		Variables: []string{"NUGET_PACKAGES"}, Packages: []string{"*/*"}, Manifests: []string{"*.*proj"},
	}}
}
