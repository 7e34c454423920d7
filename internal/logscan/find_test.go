package logscan

import (
	"strings"
	"testing"
)

func TestErrorLineFindsTheReasonForAFailure(t *testing.T) {
	for _, c := range []struct{ output, want string }{
		{"\n \n", ""},
		{"first\nthe last words\n", "the last words"},
		{"start\n\x1b[31merror: no db\x1b[0m\ncleaning up\nbye\n", "error: no db"},
		{"compiled with 0 errors\nWARNING: cannot use colour\nthe disk is sad\n", "the disk is sad"},
		{"starting\nошибка: файл не найден\n", "ошибка: файл не найден"},
		{"starting\nat least one input is needed\n", "at least one input is needed"},
		{"Checking for missing files\ncopied error.log\ncp: out: input is a folder\n", "cp: out: input is a folder"},
		{"cp: No space left on device\nbye\n", "cp: No space left on device"},
		{"scene 12 is empty\nsrun: error: n1: task 0: Exited with exit code 3\n", "scene 12 is empty"},
		{"10%\r50%\r100% then it broke", "100% then it broke"},
		{
			"Traceback (most recent call last):\n  File \"a.py\", line 3, in <module>\n" +
				"    raise_error(row['id'])\nKeyError: 'id'\n",
			"KeyError: 'id'",
		},
		{
			"the ledger is unbalanced\n" +
				strings.Repeat("\tat com.shop.ErrorHandler.fail(Ledger.java:42)\n", 900) + "\t... 12 more\n",
			"the ledger is unbalanced",
		},
		{
			"FATAL no schema\nTraceback (most recent call last):\n  File \"a.py\", line 3, in main\n    load()\n",
			"FATAL no schema",
		},
		{
			"panic: index out of range\n\ngoroutine 1 [running]:\nmain.fail(...)\n\t/src/main.go:8\n" +
				"main.main()\n\t/src/main.go:4 +0x1d\nexit status 2\n",
			"panic: index out of range",
		},
		{
			"/a.js:1\nthrow new Error('no token')\n^\n\nError: no token\n" +
				"    at Object.<anonymous> (/a.js:1:7) {\n  code: 'E_ERROR'\n}\n\nNode.js v20.1.0\n",
			"Error: no token",
		},
		{
			"cc -c a.c\na.c:3: error: expected ';'\nmake: *** [Makefile:2: a.o] Error 1\n",
			"a.c:3: error: expected ';'",
		},
		{
			"thread 'main' panicked at src/main.rs:2:5:\nno config\nnote: run with `RUST_BACKTRACE=1`\n",
			"thread 'main' panicked at src/main.rs:2:5: no config",
		},
		{"error: file not found\nbye\n", "error: file not found"},
		{"cat: debug.log: No such file or directory\nbye\n", "cat: debug.log: No such file or directory"},
		{"Error: Request failed with status code 502\nbye\n", "Error: Request failed with status code 502"},
		{"no zone given\nUsage:\n  -z  fail if the zone is not found\nexit status 2\n", "no zone given"},
		{"Error: billing\n\nCaused by:\n    0: zone 4\n    1: odd dial\n", "Error: billing | 1: odd dial"},
		{"--- FAIL: TestA\n=== RUN TestB\nERROR invalid input\n--- PASS: TestB\nFAIL\n", "--- FAIL: TestA"},
		{"1) read the dial\n2) add it up\nthe dial is stuck\n", "the dial is stuck"},
		{"Traceback (most recent call last):\n  File \"a\", line 1\nStuck: dial 4\nlock released\n", "Stuck: dial 4"},
		{"a.rst:3: WARNING: odd label\nwriting it\nAborted with 1 warning\n", "a.rst:3: WARNING: odd label"},
		{"db: Connection refused\nno db, using the cache\nerror: it is stale\n", "error: it is stale"},
		{"HTTP 502, retrying in 2s\ngiving up after 2 attempts\n", "HTTP 502, retrying in 2s"},
		{"ERROR: no cache\n" + strings.Repeat("sent a bill\n", 30) + "out of stamps\n", "out of stamps"},
		{"du: x: Permission denied\n" + strings.Repeat("4\t./a\n", 30), "du: x: Permission denied"},
		{
			"error: " + strings.Repeat("x", 900) + "\nerror: disk 2 is full\n",
			"error: " + strings.Repeat("x", 468) + "… | error: disk 2 is full",
		},
		{strings.Repeat("x", 9000), strings.Repeat("x", 499) + "…"},
	} {
		if got := ErrorLine(c.output); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}
