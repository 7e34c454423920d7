package logscan

import (
	"strings"
	"testing"
)

func TestErrorLineFindsTheReasonForAFailure(t *testing.T) {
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
		if got := ErrorLine(output); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
