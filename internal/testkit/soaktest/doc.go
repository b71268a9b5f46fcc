// Package soaktest puts whole runs under stress: it kills them, fills their disk and measures them.
// No model runs: testdata/agent.sh stands in for every agent. The tests need Linux.
//
//	go test ./internal/testkit/soaktest -run Kill -kills 200 -seed 7 -v
//	go test ./internal/testkit/soaktest -run '^$' -bench Commands -sizes 1,10
package soaktest
