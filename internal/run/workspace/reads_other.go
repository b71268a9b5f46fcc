//go:build !linux

package workspace

// watchReads learns nothing, since only Linux tells an ordinary user of reads.
func watchReads(string, []string) (collect func() inputs) { return func() inputs { return inputs{} } }
