package gate

import "sluice/internal/model/proof"

// Kind is which rules a gate applies.
type Kind string

// Kinds of gate.
const (
	// Loop judges one task of several. It leaves out Gained and Caught, and judges Kept with the base's
	// test files, since plans write tests and code in separate tasks.
	Loop Kind = "loop"
	// Merge applies every rule to a whole change.
	Merge Kind = "merge"
	// Land judges proved changes once merged: Kept, Checks, and that what they gained still passes.
	Land Kind = "land"

	draft Kind = "draft"
	spike Kind = "spike"
)

// guard holds the rules that need nothing to be run.
var guard = inOrder(
	protectedFilesUntouched,
	linksStayInside,
	noConflictMarkers,
	testersFilesUntouched,
	noSecretsOrStrayFiles,
	noPlaceholderIsLeft,
	noteSensitiveFiles,
	noteScannerExceptions,
)

// gates lists the rules of each kind of gate. The cheap rules and the likely failures come first.
var gates = map[Kind][]stage{
	Loop: {
		{rule: guard, decides: parts{proof.Guard}},
		{rule: together(loopChecksPass, specsStayValid), decides: parts{proof.Checks}},
		{rule: eachSuite(oldWordingPasses)},
		{rule: inOrder(promisedFilesExist, verificationsPass), decides: parts{proof.Kept, proof.Owed}},
	},
	Merge: {
		{rule: guard, decides: parts{proof.Guard}},
		{
			rule:    together(eachSuite(selectedTestsPass), allChecksPass, specsStayValid, commitHooksPass),
			decides: parts{proof.Checks},
		},
		{
			rule:    together(eachSuite(oldWordingPasses), someTestIsGained, testChangeAddsOnlyTests),
			decides: parts{proof.Gained},
		},
		{
			rule: inOrder(
				eachSuite(unselectedTestsPass), owedTestsPass, promisedFilesExist, verificationsPass,
				eachSuite(noTestDropsOut), changedTestsAreRun, eachSuite(noteTestsLeftOut),
			),
			decides: parts{proof.Kept, proof.Owed},
			skipIf:  selectionGainedNothing,
		},
		{rule: inOrder(someFaultIsCaught, noteSpecialCases), decides: parts{proof.Caught}, skipIf: nothingIsGained},
		{rule: hiddenTestsPass, skipIf: anyFailure},
		{rule: mutationTestingPasses, skipIf: anyFailure},
		{rule: eachSuite(rememberHead), skipIf: anyFailure},
	},
	Land: {
		{
			rule:    together(eachSuite(selectedTestsPass), allChecksPass, specsStayValid, commitHooksPass),
			decides: parts{proof.Checks},
		},
		{
			rule: inOrder(
				gainedTestsStillPass, promisedFilesExist, verificationsPass,
				eachSuite(noTestDropsOut), eachSuite(noteTestsLeftOut),
			),
			decides: parts{proof.Kept, proof.Owed},
		},
		{rule: hiddenTestsPass, skipIf: anyFailure},
		{rule: eachSuite(rememberHead), skipIf: anyFailure},
	},
	draft: {
		{rule: onlySpecsAndPlans, decides: parts{proof.Guard}},
		{rule: inOrder(plansAreSound, specsStayValid), decides: parts{proof.Owed, proof.Checks}},
	},
	spike: {
		{rule: inOrder(guard, decisionIsRecorded), decides: parts{proof.Guard, proof.Owed}},
	},
}
