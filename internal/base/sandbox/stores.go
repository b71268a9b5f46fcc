package sandbox

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// JavaOptions is the variable from which every JVM takes options.
const JavaOptions = "JAVA_TOOL_OPTIONS"

// CompleteStores adds to the stores of known tools the caches that the environment names, and
// resolves the user's folder of each.
func CompleteStores(known []Store) []Store {
	stores := slices.Concat(known, namedStores(known))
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
