package stack

import (
	"slices"

	"sluice/internal/base/sandbox"
	"sluice/internal/base/stack/kit"
)

// JunkFolders returns the names of the folders that tools drop beside sources and nobody means to commit.
func JunkFolders() []string { return gather(func(s *kit.Stack) []string { return s.Folders.Junk }) }

// InstalledFolders returns the names of the folders that dependencies are installed in.
func InstalledFolders() []string {
	return gather(func(s *kit.Stack) []string { return s.Folders.Installed })
}

// IsVolatileFolder reports whether a runner writes to a folder of this name in the course of normal work.
func IsVolatileFolder(name string) bool {
	return anyLists(name, func(s *kit.Stack) []string { return s.Folders.Volatile })
}

// CacheFolders returns the names of the folders, at any depth, that may stay between jobs.
func CacheFolders() []string { return gather(func(s *kit.Stack) []string { return s.Folders.Caches }) }

// BuildFolders returns the folders at a project's root that may stay between jobs.
func BuildFolders(exists func(file string) bool) []string {
	return gather(func(s *kit.Stack) []string {
		if len(s.Folders.Builds) > 0 && slices.ContainsFunc(s.RootFiles, exists) {
			return s.Folders.Builds
		}
		return nil
	})
}

// Stores returns the package stores of the installed tools.
func Stores(onPath kit.OnPath) []sandbox.Store {
	var stores []sandbox.Store
	for _, s := range all {
		if s.Stores != nil && slices.ContainsFunc(s.Programs.Downloaders, onPath) {
			stores = append(stores, s.Stores()...)
		}
	}
	return stores
}
