package task

import (
	"testing"

	"andon/internal/logscan"
)

func TestWhichErrorsHaveTheSameCause(t *testing.T) {
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{"card t_3fa9c2d1 failed", "card t_00ff00aa failed", true},
		{"cannot read /w/a/in.csv", "cannot read /w/b/in.csv", true},
		{"2027-03-01T04:00:00.123Z no db", "2027-03-02T05:11:09.9+01:00 no db", true},
		{"2027/03/01 04:00:00 no db", "2027/03/02 15:01:02 no db", true},
		{"Mon Mar  1 04:00:00 no db", "Tue Apr 12 14:10:00 no db", true},
		{"at 1803873600 no db", "at 1803873999123 no db", true},
		{"gave up after 1.5s", "gave up after 2m30s", true},
		{"gave up after 3 seconds", "gave up after 1200 ms", true},
		{"pid 4312 died", "pid 77 died", true},
		{"body: line 1:  4312 Killed", "body: line 1: 99881 Killed", true},
		{"read tcp 127.0.0.1:51234->10.0.0.5:5432: reset", "read tcp 127.0.0.1:40001->10.0.0.5:5432: reset", true},
		{
			"request 6f9619ff-8b86-d011-b42d-00c04fc964ff lost",
			"request 0a9619ff-8b86-d011-b42d-00c04fc96400 lost",
			true,
		},
		{"commit 9fceb02d0ae5 is bad", "commit 1a2b3c4d5e6f is bad", true},
		{"cannot open /tmp/tmp.Ab3dEf9hIj", "cannot open /tmp/tmp.zzY81kkLmn", true},
		{"cannot open /tmp/stage.JhOwf1/list.txt", "cannot open /tmp/stage.HlXsfT/list.txt", true},
		{"ld: /tmp/ccRVy5oE.o: bad", "ld: /tmp/cc8oN0wm.o: bad", true},
		{"thread 'main' (14324) panicked", "thread 'main' (14370) panicked", true},
		{"==15116==ERROR: overflow", "==15126==ERROR: overflow", true},
		{"cannot open /tmp/zone-northern.csv", "cannot open /tmp/zone-southern.csv", false},
		{"error [502]", "error [503]", false},
		{"exit 1: no db", "exit 2: no db", false},
		{"HTTP 500", "HTTP 503", false},
		{"connect db:5432: refused", "connect db:6379: refused", false},
		{"connect db:27017: refused", "connect db:11211: refused", false},
		{"cat: a.txt: missing", "cat: b.txt: missing", false},
	} {
		same := causeOfFailure(Crashed, c.a, "/w/a", "") == causeOfFailure(Crashed, c.b, "/w/b", "")
		if same != c.same {
			t.Errorf("same is %v for %q and %q", same, logscan.Normalize(c.a, "/w/a"), logscan.Normalize(c.b, "/w/b"))
		}
	}
	if causeOfFailure(Crashed, "x", "", "") == causeOfFailure(TimedOut, "x", "", "") {
		t.Error("two outcomes share a cause")
	}
}
