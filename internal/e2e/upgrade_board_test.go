package e2e

import (
	"crypto/sha256"
	"database/sql"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	_ "github.com/mattn/go-sqlite3" // the driver
	"github.com/rogpeppe/go-internal/txtar"
)

// A recording names its data folder and its webhook receiver like this. Each test puts its own in their place.
const (
	recordedHome     = "/srv/andon"
	recordedReceiver = "127.0.0.1:8081"
)

// releasedBoard is a data folder that a released version wrote, with the version under test to serve it.
// testdata/format1/README.md describes a recording.
type releasedBoard struct {
	*server
	recording string
	names     recordedNames
	db        *sql.DB

	// receiver is the address of the test's own webhook receiver, and deliveries has the calls that it got.
	receiver   string
	deliveries chan webhookCall

	// keepers has a stand-in for the keeper of each open run, by the title of its card.
	keepers map[string]*releasedKeeper
}

// recordedNames is board.json: the ids and secrets that the release chose at random.
type recordedNames struct {
	Cards          map[string]string `json:"cards"`
	Tokens         map[string]string `json:"tokens"`
	Cookies        map[string]string `json:"cookies"`
	Link           string            `json:"link"`
	SigningSecrets []string          `json:"signing_secrets"`
}

type webhookCall struct {
	header http.Header
	body   []byte
}

// forEachFormat runs a test on the recording of each released storage format. The test starts the server.
func forEachFormat(t *testing.T, test func(*testing.T, *releasedBoard)) {
	t.Parallel()
	recordings := must(filepath.Glob("testdata/format*"))(t)
	if len(recordings) == 0 {
		t.Fatal("there is no recording in testdata")
	}
	for _, recording := range recordings {
		t.Run(filepath.Base(recording), func(t *testing.T) {
			test(t, unpackBoard(t, recording))
		})
	}
}

// unpackBoard creates the data folder. Nothing on it happens by itself: the board is paused, its deadlines are
// far off, and every open run has a keeper until the test ends it.
func unpackBoard(t *testing.T, recording string) *releasedBoard {
	b := &releasedBoard{server: newServer(t, t.TempDir(), ""), recording: recording}
	t.Cleanup(b.cleanUp)
	noError(t, json.Unmarshal([]byte(b.recorded("board.json")), &b.names))
	b.startReceiver()
	b.unpackFiles()
	b.db = b.loadDatabase(".andon/andon.db")
	b.startKeepers()

	// The server must end before the keepers do, or it would start to close their runs.
	t.Cleanup(b.killIfRunning)
	return b
}

var recordedMarker = regexp.MustCompile(`andon-[a-z2-7]{26}`)

// recorded reads a file of the recording. Each copy of the board gets run markers of its own, because a server
// ends every process on the machine that has the marker of a lost run, and so would end another test's worker.
func (b *releasedBoard) recorded(name string) string {
	b.t.Helper()
	content := string(must(os.ReadFile(filepath.Join(b.recording, name)))(b.t))
	return recordedMarker.ReplaceAllStringFunc(content, func(marker string) string {
		return fmt.Sprintf("andon-%.13x", sha256.Sum256([]byte(b.dir+marker)))
	})
}

func (b *releasedBoard) startReceiver() {
	b.deliveries = make(chan webhookCall, 100)
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // A body that is cut short fails the check of its signature.
		select {
		case b.deliveries <- webhookCall{header: r.Header, body: body}:
		default:
		}
	}))
	b.receiver = receiver.Listener.Addr().String()
	b.t.Cleanup(func() {
		receiver.Close()
		if n := len(b.deliveries); n > 0 {
			b.t.Errorf("the server made %d unexpected webhook calls, the first with %s", n, (<-b.deliveries).body)
		}
	})
}

func (b *releasedBoard) unpackFiles() {
	// A run's log counts as a heartbeat if it is newer than the stored one.
	longAgo := time.Unix(1, 0)
	for _, file := range txtar.Parse([]byte(b.recorded("files.txtar"))).Files {
		name, lacksNewline := strings.CutSuffix(".andon/"+file.Name, "%")
		content := string(file.Data)
		if lacksNewline {
			content = strings.TrimSuffix(content, "\n")
		}
		if filepath.Base(name) == "spec.json" {
			content = strings.ReplaceAll(content, recordedHome, b.path(".andon"))
		}
		b.writeFile(name, content)
		noError(b.t, os.Chtimes(b.path(name), longAgo, longAgo))
	}
}

// loadDatabase writes the recorded database to a file in HOME.
func (b *releasedBoard) loadDatabase(name string) *sql.DB {
	statements := strings.ReplaceAll(b.recorded("andon.sql"), recordedReceiver, b.receiver)
	return b.createDatabase(name, statements+b.recorded("postpone.sql"))
}

// createDatabase runs statements on a new file in HOME.
func (b *releasedBoard) createDatabase(name, statements string) *sql.DB {
	db := must(sql.Open("sqlite3", b.path(name)))(b.t)
	b.t.Cleanup(func() { noError(b.t, db.Close()) })
	must(db.Exec(statements))(b.t)
	return db
}

// upgrade starts the server, and waits until it has been over the board and has started its list of removals.
func (b *releasedBoard) upgrade() {
	b.t.Helper()
	b.start()
	eventually(b.t, "the dispatcher has made a pass", func() bool {
		var diagnostics struct {
			Dispatcher struct {
				LastPassAt int64 `json:"last_pass_at"`
			}
		}
		b.getJSON("/diagnostics", &diagnostics)
		return diagnostics.Dispatcher.LastPassAt != 0
	})
	eventually(b.t, "the list of removals has been started", func() bool {
		return len(selectTexts(b.t, b.db, `SELECT kind FROM removals WHERE journaled`)) > 0
	})
}

// id returns the id of a recorded card.
func (b *releasedBoard) id(title string) string {
	b.t.Helper()
	id, found := b.names.Cards[title]
	if !found {
		b.t.Fatalf("the recording has no card %q", title)
	}
	return id
}
