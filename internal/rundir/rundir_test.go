package rundir

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"testing"
	"time"

	"andon/internal/task"
)

func read(t *testing.T, dir Dir, from int64) []byte {
	t.Helper()
	var out bytes.Buffer
	log, err := dir.Log()
	if err != nil {
		t.Fatal(err)
	}
	if err := log.Copy(&out, from); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func TestALogKeepsItsFirstAndItsLastPart(t *testing.T) {
	const mib = 1 << 20
	output := make([]byte, 20*mib+77)
	_, _ = rand.NewChaCha8([32]byte{}).Read(output)
	for _, size := range []int{0, 5, mib, 8 * mib, 8*mib + 1, 9 * mib, len(output)} {
		t.Run(fmt.Sprint(size), func(t *testing.T) {
			dir := Dir(t.TempDir())
			written := output[:size]
			w := dir.LogWriter()
			for part := range slices.Chunk(written, 700_001) {
				if _, err := w.Write(part); err != nil {
					t.Fatal(err)
				}
			}
			want := written
			if size > 8*mib {
				want = fmt.Appendf(nil, "%s\n[andon: %d bytes of output were dropped here]\n%s",
					written[:mib], size-8*mib, written[size-7*mib:])
			}
			if got := read(t, dir, 0); !bytes.Equal(got, want) {
				t.Errorf("got %d bytes that are not the %d wanted", len(got), len(want))
			}
			if from := max(0, size-3); !bytes.Equal(read(t, dir, int64(from)), written[from:]) {
				t.Error("reading from an offset gives other bytes")
			}
			if files, _ := os.ReadDir(string(dir)); len(files) > 9 {
				t.Errorf("%d segments are on the disk", len(files))
			}
		})
	}
}

func TestAnExitRecordOfTheFirstKeepersStillReads(t *testing.T) {
	dir := Dir(t.TempDir())
	record := `{"ending":"exited","at":"2027-03-01T04:00:00Z","pid":7,"code":1,"signal":"",` +
		`"evidence":"no db","last_line":"bye","workspace":"/w"}`
	if err := os.WriteFile(dir.path("exit.json"), []byte(record), 0o600); err != nil {
		t.Fatal(err)
	}
	want := task.Exit{
		Ending: task.Exited, At: time.Date(2027, 3, 1, 4, 0, 0, 0, time.UTC), PID: 7, Code: new(1),
		ErrorLine: "no db", LastLine: "bye", Workspace: "/w",
	}
	if got, recorded, err := dir.Exit(); err != nil || !recorded || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestAnExitRecordKeepsWhatIdentifiesAFault(t *testing.T) {
	dir := Dir(t.TempDir())
	want := task.Exit{Ending: task.Exited, Fingerprint: "f1", Vague: true}
	if err := dir.WriteExit(want); err != nil {
		t.Fatal(err)
	}
	if got, _, err := dir.Exit(); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestAnOrderToAKeeperThatHasEndedIsHarmless(t *testing.T) {
	dir := Dir(t.TempDir())
	if err := dir.SendOrder(OrderStop); err != nil {
		t.Errorf("with no pipe: %v", err)
	}
	pipe, err := dir.OpenOrders()
	if err != nil {
		t.Fatal(err)
	}
	pipe.Close()
	if err := dir.SendOrder(OrderStop); err != nil {
		t.Errorf("with no reader: %v", err)
	}
}

func TestAnExitRecordIsWrittenWithoutTheFiguresThatJSONCannotHold(t *testing.T) {
	dir := Dir(t.TempDir())
	usage := task.Usage{CostUSD: new(task.FromDollars(math.Inf(1))), InputTokens: new(7)}
	if err := dir.WriteExit(task.Exit{Ending: task.Exited, ResetAt: time.Unix(1<<41, 0), Usage: usage}); err != nil {
		t.Fatal(err)
	}
	exit, recorded, err := dir.Exit()
	if err != nil || !recorded || exit.Ending != task.Exited || *exit.Usage.InputTokens != 7 {
		t.Errorf("it read %+v, %t, %v", exit, recorded, err)
	}
}

func TestALogSaysHowMuchOutputItCouldNotStore(t *testing.T) {
	dir := Dir(t.TempDir() + "/run")
	w := dir.LogWriter()
	_, _ = w.Write([]byte("lost"))
	_, _ = w.Write([]byte("too"))
	if err := dir.Recreate(); err != nil {
		t.Fatal(err)
	}
	_, _ = w.Write([]byte("kept"))
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	got, err := os.ReadFile(dir.segment(0))
	if want := "\n[andon: 7 bytes of output could not be stored here]\nkept"; string(got) != want || err != nil {
		t.Errorf("the log is %q, %v", got, err)
	}
}
