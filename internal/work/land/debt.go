package land

import (
	"bytes"
	"context"
	"maps"

	"sluice/internal/base/git"
	"sluice/internal/model/commitmsg"
	"sluice/internal/model/proof"
)

// lowerDebt returns a commit on top of a merge that passed, in which the recorded debt is what is
// left of it. If nothing changed, or the user is editing that file, it is the merge itself.
func (q *queue) lowerDebt(ctx context.Context, chain *chain, report *proof.Report) (git.ID, error) {
	merge := chain.tip
	repo, file := q.project.Repo, q.project.InRepo(proof.DebtFile)
	if len(report.Debt) == 0 || q.checkout.Edited(file) {
		return merge, nil
	}
	files, err := repo.Files(merge, q.project.Dir)
	if err != nil {
		return "", err
	}
	debts, err := proof.ReadDebt(files)
	if err != nil {
		return "", err
	}
	before, _ := proof.EncodeDebt(debts) // an error shows again below
	maps.Copy(debts.Checks, report.Debt)
	maps.DeleteFunc(debts.Checks, func(_ string, debt proof.Debt) bool { return debt.Size() == 0 })
	content, err := proof.EncodeDebt(debts)
	if err != nil || bytes.Equal(before, content) {
		return merge, err
	}
	tree, err := repo.TreeOf(merge)
	if err == nil {
		tree, err = repo.Put(tree, file, content)
	}
	if err != nil {
		return "", err
	}
	const subject = "Lower the recorded debt to what is left"
	if last := chain.merged[len(chain.merged)-1]; last.Conventional {
		return repo.Commit(ctx, tree, commitmsg.Of(last).Chore(subject), merge)
	}
	return repo.Commit(ctx, tree, "sluice(debt): "+subject, merge)
}
