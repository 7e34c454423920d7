package store

import (
	"testing"

	"andon/internal/health"
	"andon/internal/task"
)

func TestAParentThatIsArchivedUnfinishedNeedsAPersonWhileAChildWaitsForIt(t *testing.T) {
	withFakeClock(t, func(t *testing.T, b board) {
		parent := b.create(draft("parent", ""))
		children := b.createMany(2, draft("child", "shell", parent))
		b.apply(parent, task.Archive)
		item := b.onlyItem()
		if item.Type != health.Abandoned || item.Count != 2 || item.Fix != "andon reopen "+string(parent) {
			t.Fatalf("the item is %+v", item)
		}
		children = append(children, b.create(draft("late child", "shell", parent)))
		b.wantRaised(health.Abandoned)

		must(b.Tasks.Unlink(t.Context(), "admin", Link{Parent: parent, Child: children[0]}))(t)
		b.apply(children[1], task.Archive)
		if item := b.onlyItem(); item.Count != 1 || item.Cards[0].ID != children[2] {
			t.Errorf("the item has the cards %v", item.Cards)
		}
		b.apply(children[2], task.Archive)
		b.wantNoItems()

		b.apply(children[1], task.Reopen)
		b.wantRaised(health.Abandoned, health.Abandoned)
		b.apply(parent, task.Reopen)
		b.wantNoItems()
	})
}

func (b board) wantNoItems() {
	b.t.Helper()
	if items := b.attention(); len(items) > 0 {
		b.t.Errorf("these need a person: %+v", items)
	}
}

func TestArchivingAChainRaisesOneNotice(t *testing.T) {
	withFakeClock(t, func(t *testing.T, b board) {
		chain := []task.ID{b.create(draft("first", ""))}
		for i := range 4 {
			chain = append(chain, b.create(draft("next", "", chain[i])))
		}
		for _, id := range chain[:4] {
			b.apply(id, task.Archive)
		}
		b.wantRaised(health.Abandoned)
		if item := b.onlyItem(); item.Card.ID != chain[3] {
			t.Errorf("the item is about %s", item.Card.ID)
		}
	})
}
