package store

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"andon/internal/fault"
	"andon/internal/health"
	"andon/internal/stream"
	"andon/internal/task"
)

// files returns the bytes of the database and of its write-ahead log.
func (b board) files() []byte {
	b.t.Helper()
	path := must(read(b.t.Context(), b.Store, (*view).path))(b.t)
	return append(must(os.ReadFile(path))(b.t), must(os.ReadFile(path+"-wal"))(b.t)...)
}

func (b board) finishRemovals() {
	b.t.Helper()
	if err := b.FinishRemovals(b.t.Context()); err != nil {
		b.t.Fatal(err)
	}
}

// Rows that grow and shrink are moved between pages, and secure_delete does not clear the copies that this leaves.
func TestRemovedCardsLeaveNoCopyInPagesThatTheyOnceWereIn(t *testing.T) {
	b := newBoard(t)
	b.skipSyncs()
	random := rand.New(rand.NewPCG(1, 2))
	var ids []task.ID
	for n := range 400 {
		ids = append(ids, b.create(draft(fmt.Sprintf("secret%dz", n), "")))
	}
	for range 2000 {
		b.apply(ids[random.IntN(len(ids))], task.Edit(func(s *task.Settings) error {
			s.Body = strings.Repeat("x ", random.IntN(300))
			return nil
		}))
	}
	for n := 0; n < len(ids); n += 2 {
		b.apply(ids[n], task.Archive)
		must(b.Tasks.Remove(t.Context(), Admin, Target{Card: ids[n]}))(t)
	}
	b.finishRemovals()

	files := b.files()
	for n := range ids {
		if isStored := bytes.Contains(files, fmt.Appendf(nil, "secret%dz", n)); isStored != (n%2 == 1) {
			t.Errorf("card %d is stored: %v", n, isStored)
		}
	}
	found := must(b.Tasks.List(t.Context(), TaskFilter{Search: "secret", Archived: true}, 0, 500))(t)
	if len(found) != 200 {
		t.Errorf("a search finds %d cards", len(found))
	}
}

func TestARepeatedRequestDoesNotBringBackARemovedCard(t *testing.T) {
	b := newBoard(t)
	request := WithRequest(t.Context(), "create")
	id := must(b.Tasks.Create(request, Admin, draft("A secret", "")))(t).ID
	b.apply(id, task.Archive)
	must(b.Tasks.Remove(t.Context(), Admin, Target{Card: id}))(t)

	// This card gets the row number of the removed one.
	next := b.create(draft("Another", ""))
	b.apply(next, task.Archive)
	must(b.Tasks.Remove(t.Context(), Admin, Target{Card: id}))(t)
	if _, err := b.Tasks.Create(request, Admin, draft("A secret", "")); !errors.Is(err, errReceiptBlanked) {
		t.Errorf("the repeat gives %v", err)
	}
	cards := must(b.Tasks.List(t.Context(), TaskFilter{Archived: true}, 0, 9))(t)
	if len(cards) != 1 || cards[0].ID != next {
		t.Errorf("the board has %v", cards)
	}
}

func TestAQuestionWhoseAnswerIsRemovedNeedsAnother(t *testing.T) {
	b := newBoard(t)
	id := b.create(draft("Asks", ""))
	b.apply(id, task.Block("Which password?", task.NeedsInput))
	b.apply(id, task.AddComment("hunter2"))
	must(b.Tasks.Remove(t.Context(), Admin, Target{Card: id, Comment: 1}))(t)
	if !b.get(id).Block.NeedsAnswer() {
		t.Error("the card can be unblocked without an answer")
	}
}

func TestARemovedCardLeavesNoNoticeOfAnyTypeAndNoAssignee(t *testing.T) {
	b := newBoard(t)
	id := b.create(draft("A card", "first-assignee"))
	b.apply(id, task.Edit(func(s *task.Settings) error {
		s.Assignee = "last-assignee"
		return nil
	}))
	item := health.Item{Type: "invented", Key: string(id), Title: "The notice of “A card”"}
	if err := update(t.Context(), b.Store, func(t *tx) error { return t.raiseAttention(item) }); err != nil {
		t.Fatal(err)
	}
	b.apply(id, task.Archive)
	must(b.Tasks.Remove(t.Context(), Admin, Target{Card: id}))(t)
	b.finishRemovals()
	for _, words := range []string{"The notice of", "first-assignee", "last-assignee"} {
		if bytes.Contains(b.files(), []byte(words)) {
			t.Errorf("%q remains", words)
		}
	}
}

func TestACommentIsRemovedAlthoughAnotherWithItsIDHasBeen(t *testing.T) {
	b := newBoard(t)
	id := b.create(draft("A card", ""))
	b.apply(id, task.AddComment("A secret"))
	target := Target{Card: id, Comment: 1}
	if err := update(t.Context(), b.Store, func(t *tx) error { return t.recordRemoval(target.removal()) }); err != nil {
		t.Fatal(err)
	}
	must(b.Tasks.Remove(t.Context(), Admin, target))(t)
	if comments := must(b.Tasks.History(t.Context(), id))(t).Comments; len(comments) > 0 {
		t.Errorf("the card has the comments %v", comments)
	}
}

func (b board) subscribeTo(name, url string) stream.Status {
	b.t.Helper()
	settings := stream.DefaultSettings()
	settings.Streams = []string{"orders"}
	settings.URL = url
	return must(b.Subscriptions.Create(WithRequest(b.t.Context(), name), Admin, name, settings, ""))(b.t)
}

func TestAnOldSigningSecretIsErasedOnceItHasExpired(t *testing.T) {
	withFakeClock(t, func(t *testing.T, b board) {
		first := b.subscribeTo("chat", "http://chat.test/hook")
		time.Sleep(time.Second)
		second := must(b.Subscriptions.RotateSecret(t.Context(), "chat", Admin, nil))(t)
		b.finishRemovals()
		repeat := b.subscribeTo("chat", "http://chat.test/hook")
		if repeat.Secret != first.Secret || repeat.URL != first.URL {
			t.Errorf("the repeat of the first request gives %+v", repeat)
		}

		time.Sleep(24 * time.Hour)
		b.finishRemovals()
		files := b.files()
		if bytes.Contains(files, []byte(first.Secret)) || !bytes.Contains(files, []byte(second.Secret)) {
			t.Error("the database must have the new secret, and only that")
		}
	})
}

func TestARevocationHoldsWhileAReaderKeepsTheLogInUse(t *testing.T) {
	b := newBoard(t)
	b.subscribeTo("chat", "http://chat.test/confidential")
	unfinished := b.Listen(TopicUnfinishedRemovals)
	defer unfinished.Close()
	must(read(t.Context(), b.Store, func(v *view) (int64, error) {
		head := must(v.head())(t) // The read now holds the log.
		return head, b.Subscriptions.Remove(t.Context(), "chat", Admin, nil)
	}))(t)
	if _, err := b.Subscriptions.Get(t.Context(), "chat"); fault.CodeOf(err) != fault.NotFound {
		t.Fatalf("the subscription gives %v", err)
	}
	<-unfinished.C
	b.finishRemovals()
	if bytes.Contains(b.files(), []byte("confidential")) {
		t.Error("the URL remains")
	}
}

func TestTheJournalSurvivesATornLineAndItsOwnLoss(t *testing.T) {
	b := newBoard(t)
	path := filepath.Join(filepath.Dir(must(read(t.Context(), b.Store, (*view).path))(t)), JournalName)
	revokeOne := func(wantLines int) {
		t.Helper()
		must(b.Tokens.Create(t.Context(), Admin, "ci", "viewer", 0))(t)
		if err := b.Tokens.Revoke(t.Context(), "ci", ""); err != nil {
			t.Fatal(err)
		}
		got := slices.DeleteFunc(must(readJournal(path))(t), func(r removal) bool { return r.Kind != revokedToken })
		if len(got) != wantLines {
			t.Fatalf("the journal has %v, want %d removals", got, wantLines)
		}
	}
	revokeOne(1)
	if err := os.WriteFile(path, append(must(os.ReadFile(path))(t), "\n{\"kind\":\"tok"...), 0o600); err != nil {
		t.Fatal(err)
	}
	revokeOne(2)
	if err := os.Remove(path); err != nil {
		t.Fatal(err)
	}
	revokeOne(3)
}
