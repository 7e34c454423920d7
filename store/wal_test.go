package store

import (
	"bytes"
	"database/sql"
	"errors"
	"os"
	"testing"
	"testing/synctest"
	"time"
)

func (b board) walSize() int64 {
	return must(os.Stat(b.writer.wal.path))(b.t).Size()
}

// writeMiB writes that many mebibytes in one transaction.
func (b board) writeMiB(n int) {
	b.t.Helper()
	err := update(b.t.Context(), b.Store, func(t *tx) error {
		return t.exec(`REPLACE INTO settings VALUES ('filler', hex(randomblob(?)))`, n<<19)
	})
	if err != nil {
		b.t.Fatal(err)
	}
}

// startRead holds a snapshot of the database until it is rolled back.
func (b board) startRead() *sql.Tx {
	snapshot := must(b.readers.BeginTx(b.t.Context(), nil))(b.t)
	must(snapshot.Exec(`SELECT count(*) FROM settings`))(b.t)
	return snapshot
}

func TestTheWALShrinksAfterALargeWrite(t *testing.T) {
	withFakeClock(t, func(t *testing.T, b board) {
		b.writeMiB(40)
		synctest.Wait()
		if size := b.walSize(); size > maxWALSize {
			t.Errorf("it has %d bytes", size)
		}
	})
}

func TestTheWALStaysSmallWhileReadsAlwaysOverlap(t *testing.T) {
	withFakeClock(t, func(t *testing.T, b board) {
		stop := make(chan struct{})
		stopped := make(chan struct{})
		go func() {
			defer close(stopped)
			for older := b.startRead(); ; {
				select {
				case <-stop:
					_ = older.Rollback()
					return
				case <-time.After(20 * time.Millisecond):
					newer := b.startRead()
					_ = older.Rollback()
					older = newer
				}
			}
		}()
		var largest int64
		for range 80 {
			time.Sleep(15 * time.Millisecond)
			b.writeMiB(1)
			largest = max(largest, b.walSize())
		}
		close(stop)
		<-stopped
		if largest > maxWALSize+3<<20 {
			t.Errorf("it reached %d bytes", largest)
		}
	})
}

func TestALongReadHoldsWritesUpOnceAndTheWALShrinksAfterIt(t *testing.T) {
	withFakeClock(t, func(t *testing.T, b board) {
		backup := b.startRead()
		b.writeMiB(40)
		var waited time.Duration
		for range 20 {
			start := time.Now()
			b.create(draft("meanwhile", ""))
			waited += time.Since(start)
			time.Sleep(700 * time.Millisecond)
		}
		if waited > maxReaderWait || b.walSize() <= maxWALSize {
			t.Errorf("writes waited for %v, and the log has %d bytes", waited, b.walSize())
		}
		_ = backup.Rollback()
		time.Sleep(2 * walRetryInterval)
		if size := b.walSize(); size != 0 {
			t.Errorf("with no further write, it has %d bytes", size)
		}
	})
}

func TestATruncationThatAReadPreventsHappensAfterIt(t *testing.T) {
	withFakeClock(t, func(t *testing.T, b board) {
		backup := b.startRead()
		b.create(draft("a private word", ""))
		isInWAL := func() bool {
			return bytes.Contains(must(os.ReadFile(b.writer.wal.path))(t), []byte("a private word"))
		}
		truncate := func() error { return b.writer.whilePaused(t.Context(), b.writer.wal.truncateOrRetry) }
		if err := truncate(); !errors.Is(err, ErrWALInUse) || !isInWAL() {
			t.Errorf("during a read it gives %v", err)
		}
		_ = backup.Rollback()
		time.Sleep(2 * walRetryInterval)
		if isInWAL() {
			t.Error("the log was not truncated after the read")
		}
		b.create(draft("a private word", ""))
		if err := truncate(); err != nil || isInWAL() {
			t.Errorf("with no read it gives %v", err)
		}
	})
}
