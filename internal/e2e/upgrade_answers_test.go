package e2e

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
)

// clockKeys are the JSON keys whose values depend on when they are read.
var clockKeys = []string{"now", "oldest_ready_age_seconds", "last_pass_at"}

// passingProblems are the kinds of diagnostic that come with the passing of time, or with the machine.
var passingProblems = []string{"subscription_lagging", "silent_run", "low_disk"}

// laterItemTypes are the types of attention item that the release does not have.
var laterItemTypes = []string{"archived_parent", "disk"}

// reworded has pairs of a phrase of the release and the phrase that took its place on purpose. It is only for
// text that the server composes for each answer, and for the causes in [splitCauses]. Stored text never changes.
var reworded = strings.NewReplacer(slices.Concat(splitCauses, []string{
	"andon complete t_f1841d76", "andon approve t_f1841d76 --if-version 1",
	"andon unblock t_6a0fa2e8", "andon unblock t_6a0fa2e8 --reason 'your answer' --if-version 1",
	// The recorded board is paused, so the card of this trial cannot start.
	"andon retry 7fc3b79478fd --all", "andon resume",
	"if it gets done", "if it gets done; it cannot start: the board was paused by ops",
	"it hit a rate limit", "it hit a rate limit or an outage",
	// The advice follows the same rule as the Skip button, which a blown fuse has.
	"andon subscription resume fused", "andon subscription resume fused  # with --skip if the event is at fault",
	// An agent is told that it may plan.
	"Ending without one of them counts as a failure.\n", `Ending without one of them counts as a failure.

If the work is too large for one attempt, you may end with kanban_plan instead, which hands it to steps.
`,
	// An agent is told about its sandbox.
	"If it fails, the attempt does too.\n", `If it fails, the attempt does too.

You work in a sandbox. Outside your working folder most files are read-only, and keys are hidden. Git can read the
repository, but cannot commit, stage or stash. If the card needs more than this, block it and say what is missing.
`,
	// A worker no longer has to commit.
	`is a git worktree on the branch prices, with the work of any earlier attempts.
Commit there if you can. Do not merge, push or switch branches.
`, `is in a git worktree on the branch prices. It has the work of this card's parents and of any
earlier attempts. Andon commits what you leave there, except for ignored files, so delete what does not belong in the
work. You need not commit. Do not merge, rebase, push or switch branches.

Your summary describes this card's work from then on, so cover all of it, and not only this attempt.
`,
})...)

// recordedCall is a request to the API, with the answer that the release gave.
type recordedCall struct {
	Method  string            `json:"method"`
	Path    string            `json:"path"`
	Token   string            `json:"token"`
	Headers map[string]string `json:"headers"`
	Body    string            `json:"body"`

	// An answer has a status, and at most one of the fields that follow it.
	Status  int             `json:"status"`
	JSON    json.RawMessage `json:"json"`
	Text    *string         `json:"text"`
	Excerpt string          `json:"excerpt"`
	SHA256  string          `json:"sha256"`
}

func (b *releasedBoard) recordedCalls(name string) []recordedCall {
	b.t.Helper()
	var calls []recordedCall
	for line := range strings.Lines(b.recorded(name)) {
		var call recordedCall
		noError(b.t, json.Unmarshal([]byte(line), &call))
		calls = append(calls, call)
	}
	if len(calls) == 0 {
		b.t.Fatalf("%s is empty", name)
	}
	return calls
}

// fetch sends a request to the server, and follows no redirect.
func (b *releasedBoard) fetch(method, path, body string, headers map[string]string) (status int, answer string) {
	b.t.Helper()
	request := must(http.NewRequest(method, b.url()+path, strings.NewReader(body)))(b.t)
	for name, value := range headers {
		request.Header.Set(name, value)
	}
	response := must(http.DefaultTransport.RoundTrip(request))(b.t)
	defer response.Body.Close()
	return response.StatusCode, string(must(io.ReadAll(response.Body))(b.t))
}

// repeat sends a recorded request again. The answer names the data folder and the receiver as the recording does.
func (b *releasedBoard) repeat(call recordedCall) (status int, answer string) {
	b.t.Helper()
	headers := map[string]string{"Authorization": "Bearer " + call.Token}
	maps.Copy(headers, call.Headers)
	home := b.path(".andon")
	body := strings.NewReplacer(recordedHome, home, recordedReceiver, b.receiver).Replace(call.Body)
	status, answer = b.fetch(call.Method, "/api/v1"+call.Path, body, headers)
	return status, strings.NewReplacer(home, recordedHome, b.receiver, recordedReceiver).Replace(answer)
}

// getJSON reads an endpoint with the recorded operator's token.
func (b *releasedBoard) getJSON(path string, into any) {
	b.t.Helper()
	status, answer := b.repeat(recordedCall{Method: http.MethodGet, Path: path, Token: b.names.Tokens["ops"]})
	if status != http.StatusOK {
		b.t.Fatalf("%s gives %d: %s", path, status, answer)
	}
	noError(b.t, json.Unmarshal([]byte(answer), into))
}

// wantAnswers repeats every request in a file of the recording.
func (b *releasedBoard) wantAnswers(name string) {
	b.t.Helper()
	for _, call := range b.recordedCalls(name) {
		b.wantAnswer(call)
	}
}

// wantAnswer repeats a request, checks that the answer has all that the release's had, and returns it.
func (b *releasedBoard) wantAnswer(call recordedCall) string {
	b.t.Helper()
	status, answer := b.repeat(call)
	var differences []string
	switch {
	case status != call.Status:
		differences = append(differences, fmt.Sprintf("the status is %d, and was %d: %s", status, call.Status, answer))
	case call.JSON != nil:
		differences = compareJSON("", b.decodeJSON(string(call.JSON)), b.decodeJSON(answer))
	case call.Text != nil && answer != *call.Text:
		differences = append(differences, fmt.Sprintf("the text is %q, and was %q", answer, *call.Text))
	case !strings.Contains(answer, call.Excerpt) && !strings.Contains(answer, reworded.Replace(call.Excerpt)):
		differences = append(differences, fmt.Sprintf("the text %q lacks %q", answer, call.Excerpt))
	case call.SHA256 != "" && fmt.Sprintf("%x", sha256.Sum256([]byte(answer))) != call.SHA256:
		differences = append(differences, fmt.Sprintf("its %d bytes are not the recorded ones", len(answer)))
	}
	if len(differences) > 0 {
		first := differences[:min(len(differences), 5)]
		b.t.Errorf("%s %s differs from the release:\n%s", call.Method, call.Path, strings.Join(first, "\n"))
	}
	return answer
}

// decodeJSON keeps each number as it was written.
func (b *releasedBoard) decodeJSON(text string) any {
	b.t.Helper()
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	var decoded any
	noError(b.t, decoder.Decode(&decoded))
	return decoded
}

// compareJSON lists what has been lost or changed. An object may gain keys, but a list must have the same items.
func compareJSON(path string, was, is any) []string {
	switch was := was.(type) {
	case map[string]any:
		if is, ok := is.(map[string]any); ok {
			return compareObjects(path, was, is)
		}
	case []any:
		if is, ok := is.([]any); ok {
			return compareLists(path, was, is)
		}
	case string:
		if is == was || is == reworded.Replace(was) {
			return nil
		}
	default:
		if is == was {
			return nil
		}
	}
	return []string{fmt.Sprintf("%s is %#v, and was %#v", path, is, was)}
}

func compareObjects(path string, was, is map[string]any) []string {
	var differences []string
	for _, key := range slices.Sorted(maps.Keys(was)) {
		now, present := is[key]
		ageOfOpenRun := key == "duration_ms" && was["status"] == "running"
		switch {
		case !present:
			differences = append(differences, path+"."+key+" is missing")
		case !slices.Contains(clockKeys, key) && !ageOfOpenRun:
			differences = append(differences, compareJSON(path+"."+key, was[key], now)...)
		}
	}
	return differences
}

func compareLists(path string, was, is []any) []string {
	if path == ".problems" {
		was = slices.DeleteFunc(was, isPassingProblem)
		is = slices.DeleteFunc(is, isPassingProblem)
	}
	if path == ".items" {
		is = slices.DeleteFunc(is, isLaterItem)
	}
	if len(is) != len(was) {
		return []string{fmt.Sprintf("%s has %d items, and had %d", path, len(is), len(was))}
	}
	var differences []string
	for i := range was {
		differences = append(differences, compareJSON(fmt.Sprintf("%s[%d]", path, i), was[i], is[i])...)
	}
	return differences
}

func isPassingProblem(item any) bool {
	problem, _ := item.(map[string]any)
	kind, _ := problem["kind"].(string)
	return slices.Contains(passingProblems, kind)
}

func isLaterItem(listed any) bool {
	item, _ := listed.(map[string]any)
	itemType, _ := item["type"].(string)
	return slices.Contains(laterItemTypes, itemType)
}
