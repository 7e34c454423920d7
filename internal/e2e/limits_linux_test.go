package e2e

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"

	"golang.org/x/sys/unix"

	"andon/internal/limit"
	"andon/internal/wire"
)

// endlessReader yields the letter x without end, so that the test need not keep a large request in memory.
type endlessReader struct{}

func (endlessReader) Read(p []byte) (int, error) {
	copy(p, bytes.Repeat([]byte("x"), len(p)))
	return len(p), nil
}

// capMemory lets the server map at most this many more bytes than it has now. It crashes if it needs more.
func (s *server) capMemory(more uint64) {
	s.t.Helper()
	status := must(os.ReadFile(fmt.Sprintf("/proc/%d/status", s.cmd.Process.Pid)))(s.t)
	match := regexp.MustCompile(`VmData:\s*(\d+)`).FindSubmatch(status)
	usedKiB := must(strconv.ParseUint(string(match[1]), 10, 64))(s.t)
	most := usedKiB<<10 + more
	noError(s.t, unix.Prlimit(s.cmd.Process.Pid, unix.RLIMIT_DATA, &unix.Rlimit{Cur: most, Max: most}, nil))
}

func TestTenTimesEachLimitIsRefusedUnderAMemoryCap(t *testing.T) {
	if raceEnabled() {
		t.Skip("the race detector maps more memory than any useful cap allows")
	}
	s := startServer(t, fastConfig)
	card := "/tasks/" + s.createUnassigned("A card")
	s.capMemory(300 << 20)
	events := func() int { return len(andonJSON[[]wire.Event](s, "events")) }
	before := events()

	const form = "--b\r\nContent-Disposition: form-data; name=file; filename=big\r\n\r\n"
	list := func(item string, n int) string { return strings.Repeat(item+",", n-1) + item }
	for _, c := range []struct {
		// The % in body is replaced with as many letters as filling says.
		request, body string
		filling       limit.Size
		says          string
	}{
		{"POST /tasks", `{"title": "%"}`, 10 * limit.MaxLineChars, "limit is 500"},
		{"POST /tasks", `{"title": "x", "assignee": "%"}`, 640, "1 to 64"},
		{"POST /tasks", `{"title": "x", "body": "%"}`, 10 * limit.Body, "256 KiB"},
		{"POST /tasks", `{"title": "x", "parents": [` + list(`"t_1"`, 10*limit.MaxBatch) + `]}`, 0, "limit is 1000"},
		{"POST /tasks", `{"title": "%"}`, 10 * limit.Request, "8 MiB"},
		{"POST " + card + "/comments", `{"body": "%"}`, 10 * limit.Note, "64 KiB"},
		{"POST " + card + "/block", `{"reason": "%"}`, 10 * limit.Note, "64 KiB"},
		{"POST " + card + "/complete", `{"summary": "%"}`, 10 * limit.Note, "64 KiB"},
		{"POST " + card + "/complete", `{"metadata": {"a": "%"}}`, 10 * limit.Note, "64 KiB"},
		{"POST " + card + "/complete", `{"metadata": ` + strings.Repeat("[", 10*limit.MaxNesting), 0, "64 levels"},
		{"POST " + card + "/attachments", form + "%\r\n--b--\r\n", 10 * limit.Attachment, "25 MiB"},
		{"POST /streams/orders/events", `{"events": [{"kind": "%"}]}`, 2000, "1 to 200"},
		{"POST /streams/orders/events", `{"events": [{"kind": "k", "payload": "%"}]}`, 10 * limit.Body, "256 KiB"},
		{
			"POST /streams/orders/events", `{"events": [` + list(`{"kind": "k"}`, 10*limit.MaxBatch) + `]}`,
			0, "limit is 1000",
		},
		{"POST /streams/" + strings.Repeat("x", 640) + "/events", `{"events": [{"kind": "k"}]}`, 0, "1 to 64"},
		{"GET /tasks?limit=5000", "", 0, "<= 500"},
	} {
		var senders sync.WaitGroup
		// Four of the large requests would exceed the memory cap if the server read them whole.
		for range 4 {
			senders.Go(func() {
				head, tail, _ := strings.Cut(c.body, "%")
				filling := io.LimitReader(endlessReader{}, int64(c.filling))
				body := io.MultiReader(strings.NewReader(head), filling, strings.NewReader(tail))
				status, reply, err := s.sendStream(c.request, body)
				refused := status == 413 || status == 422
				if err != nil || !refused || !strings.Contains(reply, c.says) || len(reply) > 1000 {
					t.Errorf("%.60s with %.40s gives %d, %.300s, %v", c.request, c.body, status, reply, err)
				}
			})
		}
		senders.Wait()
	}
	if after := events(); after != before {
		t.Errorf("the refusals left %d events", after-before)
	}
}

// sendStream sends a request such as "POST /tasks" with no Content-Length, and reads the reply while it is still
// sending.
func (s *server) sendStream(pattern string, body io.Reader) (status int, reply string, err error) {
	target, _ := s.api.Find()
	method, path, _ := strings.Cut(pattern, " ")
	request, _ := http.NewRequest(method, target.URL+wire.Prefix+path, body)
	request.Header = http.Header{
		"Authorization": {"Bearer " + target.Token},
		"Content-Type":  {"multipart/form-data; boundary=b"},
	}
	conn, err := net.Dial("tcp", request.Host)
	if err != nil {
		return 0, "", err
	}
	defer conn.Close()
	// The write fails when the server stops reading, which is expected.
	go func() { _ = request.Write(conn) }()
	response, err := http.ReadResponse(bufio.NewReader(conn), request)
	if err != nil {
		return 0, "", err
	}
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	if err != nil {
		return 0, "", err
	}
	return response.StatusCode, string(data), nil
}
