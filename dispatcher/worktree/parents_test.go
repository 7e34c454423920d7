package worktree_test

import "testing"

func TestAChildHasTheWorkOfEveryParentAndOwnsNoneOfIt(t *testing.T) {
	repo := newRepository(t)
	left, right, elsewhere := repo.newCard("t_l"), repo.newCard("t_r"), newRepository(t).newCard("t_e")
	left.run("touch left")
	right.run("touch right")
	elsewhere.run("touch elsewhere")
	child := repo.newCard("t_c").after(left, right, elsewhere)
	carried := []string{left.head(), right.head()}
	left.commit("afterwards", "not part of what was done\n")
	repo.commit("new-in-main", "new\n")

	changes := child.run("test -e left -a -e right -a -e new-in-main -a ! -e afterwards; touch child").Changes
	repo.git("gc", "--prune=now")
	child.wantOwnWork("A child")
	wantEqual(t, "what is carried", changes.Carried, carried)

	repo.git("merge", "--no-edit", right.job.Branch)
	wantEqual(t, "what is carried", child.run("true").Changes.Carried, carried[:1])
	child.wantOwnWork("A child")

	wantEqual(t, "what is carried after an unlink", child.after(right).run("true").Changes.Carried, nil)
	child.wantOwnWork("A child", "A left")
}

func TestAParentThatWasSquashedIntoTheBaseIsNotMergedAgain(t *testing.T) {
	repo := newRepository(t)
	parent := repo.newCard("t_p")
	parent.run("touch parent")
	repo.sh("git merge --squash andon/t_p; git commit -m squashed; git rm parent; git commit -m removed")
	child := repo.newCard("t_c").after(parent)
	child.job.Parents[0].Landed = true
	wantEqual(t, "the child's commit", child.run("true").Changes.Commit, repo.head())
}

func TestAParentWhoseCommitIsGoneIsAnError(t *testing.T) {
	repo := newRepository(t)
	parent := repo.newCard("t_p")
	parent.run("touch parent")
	child := repo.newCard("t_c").after(parent)
	repo.sh("git worktree remove " + parent.Path + "; git branch -D andon/t_p; git gc --prune=now")
	wantError(t, child.prepareError(), "the work of the parent t_p is no longer in the repository")
}

func TestAChildHasTheWorkOfALandedParentEvenIfItsOwnBaseLacksIt(t *testing.T) {
	for name, c := range map[string]struct {
		script    string
		isCarried bool
	}{
		"a base that has the landing":     {"git merge landed; echo x > parent; git commit -am x", false},
		"a base that has not been pulled": {"true", true},
		"a base that was rebased":         {"git commit --allow-empty -m theirs; git cherry-pick andon/t_p", false},
	} {
		t.Run(name, func(t *testing.T) {
			repo := newRepository(t)
			parent := repo.newCard("t_p")
			parent.run("touch parent")
			repo.sh("git switch -c landed; git merge --squash andon/t_p; git commit -m landed; git switch main")
			repo.sh(c.script)
			child := repo.newCard("t_c").after(parent)
			child.job.Parents[0].Landed = true
			child.job.Parents[0].LandedCommit = repo.git("rev-parse", "landed")

			changes := child.run("test -e parent; touch child").Changes
			child.wantOwnWork("A child")
			wantEqual(t, "whether the parent is carried", len(changes.Carried) > 0, c.isCarried)
		})
	}
}
