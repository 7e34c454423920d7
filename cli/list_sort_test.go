package cli

import (
	"slices"
	"testing"

	"andon/internal/task"
	"andon/internal/wire"
)

func TestEachOrderOfAList(t *testing.T) {
	// Card c was imported, so it is the oldest although it was added late. Cards a and b were created in one second.
	cards := []wire.Task{
		{ID: "a", Title: "Tea", Status: task.Ready, CreatedAt: 20, Priority: -1, Assignee: new("shell")},
		{
			ID: "b", Title: "Jam", Status: task.Done, Assignee: new("coder"),
			CreatedAt: 20, StartedAt: new(wire.Unix(21)),
		},
		{ID: "c", Title: "Tea", Status: task.Ready, CreatedAt: 10, StartedAt: new(wire.Unix(40))},
		{ID: "d", Title: "Cake", Status: task.Blocked, CreatedAt: 30, Priority: 5},
	}
	cards[1].CompletedAt = new(wire.Unix(22))
	for name, want := range map[string]task.ID{
		"created": "cabd", "created-desc": "dbac", "priority": "dcba", "Priority-Desc": "acbd", "status": "dbca",
		"assignee": "cdba", "title": "dbca", "updated": "cbda", "completed-desc": "bdac",
	} {
		sortCards, err := parseCardOrder(name)
		if err != nil {
			t.Fatal(err)
		}
		sorted := slices.Clone(cards)
		sortCards(sorted)
		var got task.ID
		for _, card := range sorted {
			got += card.ID
		}
		if got != want {
			t.Errorf("%s gives %s, want %s", name, got, want)
		}
	}
}
