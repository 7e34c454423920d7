package task

import (
	"strings"
	"testing"
)

func TestWhatMakesTwoErrorsOneCause(t *testing.T) {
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
		{"request 6f9619ff-8b86-d011-b42d-00c04fc964ff lost", "request 0a9619ff-8b86-d011-b42d-00c04fc96400 lost", true},
		{"commit 9fceb02d0ae5 is bad", "commit 1a2b3c4d5e6f is bad", true},
		{"cannot open /tmp/tmp.Ab3dEf9hIj", "cannot open /tmp/tmp.zzY81kkLmn", true},
		{"exit 1: no db", "exit 2: no db", false},
		{"HTTP 500", "HTTP 503", false},
		{"connect db:5432: refused", "connect db:6379: refused", false},
		{"connect db:27017: refused", "connect db:11211: refused", false},
		{"cat: a.txt: missing", "cat: b.txt: missing", false},
	} {
		if same := causeOfFailure(Crashed, c.a, "/w/a", "") == causeOfFailure(Crashed, c.b, "/w/b", ""); same != c.same {
			t.Errorf("same is %v for %q and %q", same, generalize(c.a, "/w/a"), generalize(c.b, "/w/b"))
		}
	}
	if causeOfFailure(Crashed, "x", "", "") == causeOfFailure(TimedOut, "x", "", "") {
		t.Error("two outcomes share a cause")
	}
}

func TestTheMostTellingLine(t *testing.T) {
	for want, output := range map[string]string{
		"":                "\n \n",
		"the last words":  "first\nthe last words\n",
		"error: no db":    "start\n\x1b[31merror: no db\x1b[0m\ncleaning up\nbye\n",
		"the disk is sad": "compiled with 0 errors\nWARNING: cannot use colour\nthe disk is sad\n",
		"ошибка: файл не найден":                               "starting\nошибка: файл не найден\n",
		"at least one input is needed":                         "starting\nat least one input is needed\n",
		"cp: out: input is a folder":                           "Checking for missing files\ncopied error.log\ncp: out: input is a folder\n",
		"cp: No space left on device":                          "cp: No space left on device\nbye\n",
		"scene 12 is empty":                                    "scene 12 is empty\nsrun: error: n1: task 0: Exited with exit code 3\n",
		"100% then it broke":                                   "10%\r50%\r100% then it broke",
		"KeyError: 'id'":                                       "Traceback (most recent call last):\n  File \"a.py\", line 3, in <module>\n    raise_error(row['id'])\nKeyError: 'id'\n",
		"the ledger is unbalanced":                             "the ledger is unbalanced\n" + strings.Repeat("\tat com.shop.ErrorHandler.fail(Ledger.java:42)\n", 900) + "\t... 12 more\n",
		"FATAL no schema":                                      "FATAL no schema\nTraceback (most recent call last):\n  File \"a.py\", line 3, in main\n    load()\n",
		"panic: index out of range":                            "panic: index out of range\n\ngoroutine 1 [running]:\nmain.fail(...)\n\t/src/main.go:8\nmain.main()\n\t/src/main.go:4 +0x1d\nexit status 2\n",
		"Error: no token":                                      "/a.js:1\nthrow new Error('no token')\n^\n\nError: no token\n    at Object.<anonymous> (/a.js:1:7) {\n  code: 'E_ERROR'\n}\n\nNode.js v20.1.0\n",
		"a.c:3: error: expected ';'":                           "cc -c a.c\na.c:3: error: expected ';'\nmake: *** [Makefile:2: a.o] Error 1\n",
		"thread 'main' panicked at src/main.rs:2:5: no config": "thread 'main' panicked at src/main.rs:2:5:\nno config\nnote: run with `RUST_BACKTRACE=1`\n",
		strings.Repeat("x", 499) + "…":                         strings.Repeat("x", 9000),
	} {
		if got := TellingLine(output); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
