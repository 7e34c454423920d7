package worktree_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"andon/internal/secret"
	"andon/internal/task"
)

const leakedKey = "made-up-key-0815"

// useLargeFiles makes a repository keep its *.bin files in LFS.
func (c checkout) useLargeFiles() {
	c.t.Helper()
	if _, err := exec.LookPath("git-lfs"); err != nil {
		if os.Getenv("CI") != "" {
			c.t.Fatal("this test needs git-lfs")
		}
		c.t.Skip("this test needs git-lfs")
	}
	c.sh("git lfs install --skip-repo; git lfs track '*.bin'; git add .; git commit -qm 'Use LFS'")
}

func TestNothingLandsWhileOneOfItsCommitsHoldsASecret(t *testing.T) {
	const commit = "; git add .; git commit -qm Work"
	tests := map[string]struct{ script, place string }{
		"text":    {"echo KEY > key.txt" + commit, "key.txt in commit"},
		"binary":  {"(head -c 262140 /dev/zero; echo KEY) > data" + commit, "data in commit"},
		"removed": {"echo KEY > gone" + commit + "; rm gone; touch other" + commit, "gone in commit"},
		"name":    {"mkdir KEY; touch KEY/file" + commit, "the name of [masked]/file in commit"},
		"link":    {"ln -s KEY link" + commit, "link in commit"},
		"message": {"git commit -q --allow-empty -m 'Use KEY'; touch other", "the message of commit"},
		"LFS":     {"echo KEY > model.bin" + commit, "model.bin in commit"},
		"merge": {
			"git merge -q --no-ff --no-commit $(git commit-tree -p HEAD -m Side HEAD^{tree}); echo KEY > evil" + commit,
			"evil in commit",
		},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			repo := newRepository(t)
			if name == "LFS" {
				repo.useLargeFiles()
			}
			card := repo.approved("t_1", strings.ReplaceAll(test.script, "KEY", leakedKey))
			card.job.Secrets = secret.NewSet(leakedKey)
			reason := card.landNothing(task.RunBlocked).Reason
			wantText(t, reason, test.place)
			if strings.Contains(reason+card.log.String(), leakedKey) {
				t.Errorf("the secret is shown: %s\n%s", reason, card.log)
			}
		})
	}
}

func TestASecretThatIsOnlyInTheBaseStopsNoCard(t *testing.T) {
	repo := newRepository(t)
	card := repo.approved("t_1", "touch cart")
	repo.commit("key.txt", leakedKey)
	card.rework("echo more > cart").job.Secrets = secret.NewSet(leakedKey)
	card.land(task.Landed)
}
