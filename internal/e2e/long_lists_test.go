package e2e

import (
	"fmt"
	"html"
	"regexp"
	"strings"
	"testing"

	"andon/internal/limit"
	"andon/internal/task"
	"andon/internal/wire"
	"andon/store"
)

// pastAPage is more entries than a card's page and `andon show` hold.
const pastAPage = limit.MaxPageSize + 20

// createCrowdedCard creates a done card with more attachments and comments than a page holds.
func (s *server) createCrowdedCard() string {
	id := s.runToDone("true")
	s.kill()
	s.withStore(func(st *store.Store) {
		ctx := s.t.Context()
		for i := range pastAPage {
			file := store.File{Name: fmt.Sprintf("part-%d.txt", i), Content: strings.NewReader("row\n")}
			must(st.Attachments.Add(ctx, task.ID(id), store.Admin, file))(s.t)
			must(st.Tasks.Apply(ctx, task.ID(id), store.Admin, task.AddComment(fmt.Sprintf("note-%d.", i))))(s.t)
		}
	})
	s.start()
	return id
}

func TestAWorkerGetsEveryAttachmentOfItsParents(t *testing.T) {
	s := startServer(t, fastConfig)
	child := s.createCard("shell", `cat "$ANDON_INPUTS"/* | wc -l`, "--parent", s.createCrowdedCard())
	wantContains(t, *s.waitForCard(child, task.Done, task.Completed).LatestSummary, fmt.Sprint(pastAPage))
	wantContains(t, s.andon("context", child, "--run", "1"), "part-0.txt")
}

func TestWhatACardLeavesOutIsCountedAndCanBePagedThrough(t *testing.T) {
	s := startServer(t, fastConfig)
	id := s.createCrowdedCard()
	events := len(andonJSON[[]wire.Event](s, "events", "--task", id))
	want := task.Omitted{Comments: 20, Attachments: 20, Events: events - limit.MaxPageSize}
	if got := s.showCard(id).Omitted; got != want {
		t.Errorf("it omits %+v, want %+v", got, want)
	}
	wantContains(t, s.andon("show", id), "20 older comments", "20 older attachments", "andon events --task "+id)
	wantContains(t, s.andon("context", id), "[20 older cut; `andon worker show --json` has all of them]")

	nextLink := regexp.MustCompile(`href="([^"]+)">Later `)
	for list, entry := range map[string]string{
		"comments":    `note-\d+\.`,
		"attachments": `>part-\d+\.txt<`,
		"events":      `Attached: part-\d+`,
	} {
		path := "/tasks/" + id + "/all/" + list
		wantContains(t, s.getPage("/tasks/"+id), `href="`+path+`"`)
		seen := 0
		for path != "" {
			page := s.getPage(path)
			seen += len(regexp.MustCompile(entry).FindAllString(page, -1))
			path = ""
			if next := nextLink.FindStringSubmatch(page); next != nil {
				path = html.UnescapeString(next[1])
			}
		}
		if seen != pastAPage {
			t.Errorf("the pages of %s have %d entries", list, seen)
		}
	}

	s.andon("edit", id, "--body", `andon worker show --json | grep -o '"note-0\."'`)
	s.andon("reopen", id)
	s.waitForCard(id, task.Done, task.Completed, task.Completed)
}
