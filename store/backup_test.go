package store

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"

	"andon/internal/fault"
	"andon/internal/task"
)

func TestABackupUnderWritesIsConsistentAndReplacesNothing(t *testing.T) {
	ctx := t.Context()
	dir := t.TempDir()
	source := filepath.Join(dir, "andon.db")
	s := must(Open(ctx, source, testPolicy()))(t)
	defer s.Close()
	var acknowledged atomic.Int64
	var writers sync.WaitGroup
	defer writers.Wait()
	wrote := make(chan struct{}, 400)
	for range 4 {
		writers.Go(func() {
			for range 100 {
				if _, err := s.Tasks.Create(ctx, "admin", draft("card", "")); err != nil {
					t.Error(err)
				}
				acknowledged.Add(1)
				wrote <- struct{}{}
			}
		})
	}

	var target string
	for n := range 3 {
		for range 50 {
			<-wrote
		}
		target = filepath.Join(dir, fmt.Sprint("it's a copy? #", n))
		atLeast := int(acknowledged.Load())
		size := must(Backup(ctx, source, target))(t)
		if info := must(os.Stat(target))(t); info.Size() != size || info.Mode().Perm() != 0o600 {
			t.Errorf("the file has %d bytes and mode %v; %d were reported", info.Size(), info.Mode(), size)
		}
		must(Inspect(ctx, target))(t)
		copied := must(Open(ctx, target, testPolicy()))(t)
		cards := must(copied.Tasks.Stats(ctx))(t).ByStatus[task.Ready]
		events := must(copied.Events.Head(ctx))(t)
		err := copied.Close()
		if err != nil || cards < atLeast || int64(cards) != events {
			t.Errorf("it has %d cards and %d events, and %d were acknowledged before it (%v)",
				cards, events, atLeast, err)
		}
	}

	old := string(must(os.ReadFile(target))(t))
	for _, taken := range []string{target, source, dir} {
		if _, err := Backup(ctx, source, taken); fault.CodeOf(err) != fault.Conflict {
			t.Errorf("a backup to %s gives %v", taken, err)
		}
	}
	if string(must(os.ReadFile(target))(t)) != old {
		t.Error("a backup was overwritten")
	}
}
