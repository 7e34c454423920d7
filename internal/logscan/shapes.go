package logscan

import (
	"regexp"
	"strings"
	"sync"
)

// anywhere returns a pattern that matches any of the alternatives, and that is compiled on first use.
func anywhere(alternatives ...string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(strings.Join(alternatives, "|")) })
}

// atStart is like [anywhere], but matches only at the start of the text.
func atStart(alternatives ...string) func() *regexp.Regexp {
	return anywhere(`^(?:` + strings.Join(alternatives, "|") + `)`)
}

const (
	clock = `\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?`
	// position is a place in a source file, as in "a.c:3", "a.c:3:14" or "a.ts(3,14)".
	position = `[^\s:]*\.[A-Za-z]\w*(?::\d+(?:[:.-]\d+)*|\(\d+(?:,\d+)*\)|:\[\d+,\d+\])`
	// level is what can come before a log level: a program's name, a position or a pid, and then a bracket.
	level = `(?:\S+: |\S+ - |\d+:\d+ +|\[[^\]]*\] |\(\S+\) |\d+ ){0,3}[^\pL\pN]{0,4}`
)

// What other programs put before a line.
var (
	timestampShape = atStart(`\[?(?:\d{4}[-/]\d\d[-/]\d\d[T ])?` + clock + `\]?:? +`)
	// prefixShape is a build step's number and clock, a pid, a remote side, a comment sign, or the side of a box.
	prefixShape = atStart(`#\d+ \d+\.\d+ |==\d+== |remote: |# |[│╷╵] ?`)
	tagShape    = atStart(`(?:npm (?:error|ERR!)|\[(?:ERROR|error)\])(?: |$)`, `E  +`)
)

// The lines that surround an error without saying what it was.
var (
	frameShape = atStart(
		// Numbered frames, and a function call or a source position on a line of its own.
		`#\d+ +(?:0x|/|\{main)|\d+: +(?:0x|\S+$|\S*<\S+ as )`,
		`[\w./*()\[\]$<>-]+\((?:[^:]|:\S)*\)$`,
		`\S+:\d+(?::\d+)?(?: \+0x\w+|:? ?in [^:]*|:in \S.*'|:)?$`,
		// The headings of stack traces, and the lines that link two of them.
		`goroutine \d+ |created by |\[signal |(?i:traceback\b.*:$|(?:\w+ )?(?:stack ?|back)+(?:trace(?:back)?)?:$)`,
		`The above exception |During handling of |(?i:caused by:$)|Node\.js v\d`,
		// What a compiler was doing when it met the error.
		`In file included from |\S+: (?:\S+: )?[Ii]n (?:\w+ ){1,2}\S.*:$|\S+:\d+: +required (?:from|by) `,
	)
	indentedFrameShape = atStart(`at |from .*:\d|File ".*", line \d|\.\.\. \d+ |\[C\]: in |Error Trace:`)
	excerptShape       = atStart(
		// Source code beside a gutter, an underline with a label, and a pointer to the source.
		`>? ?\d* *[|│┃](?: |$)|[\^~]+[ ~^-]|[╭┌╰└]─(?:[\[─]| \S+$)|--> |LINE \d+: `,
		// The dots of a test run, a command that a shell or a script runner echoes, and a line of a diff.
		`[.FEsSx]+(?: +\[ *\d+%\])?$`,
		`\++ |\$ |> [a-z@]|[-+]\S*$|\? +[\^+-]`,
	)
	caretShape = atStart(`[~ ]*\^[~^ ]*$|\^-+ `)
	// propertyShape is a field of a dumped object, and fieldShape is one in a tagged error.
	propertyShape = atStart(`[a-z_]\w*: (?:'[^' ]*'|-?[\d.]+|true|false|null|undefined|[\[{].*|.*,)$`)
	usageShape    = atStart(`(?i:usage(?: of \S+)?:)`)
	fieldShape    = atStart(`(?:code|path|errno|syscall|location|workspace|signal|cwd) \S+$|command `)
	adviceShape   = atStart(
		`(?i:`+level+`(?:hint|note|help|tip|usage|options|suggestion)(?::| \w+:))`,
		`(?i:\W{0,6}(?:try|please|see|run|re-?run|use|visit|consider|check (?:the|your|that)|make sure|`+
			`you (?:can|may|might)|if you|did you mean|perhaps|maybe|learn more|`+
			`for (?:more|further|help|details)|more (?:info\w*|details)|`+
			`to (?:see|get|fix|learn|rerun)|a complete log|the following information)\b[ :,](?:[^:]|:\S|: [/h-])*:?$)`,
		`Is .*\?$|https?://\S+$`,
	)
)

// The lines of a program that is still at work.
var (
	passedShape = atStart(
		`(?:ok|PASS|PASSED|SKIP|SKIPPED|XFAIL|Passed)(?:[\s:]|$)|--- (?:PASS|SKIP)|[✓✔√○]|\[ +OK \]|\(pass\)`,
		`.*(?:\.\.\.? ?ok|: OK| PASSED(?: +\[.*\])?|\.\.\. +Passed .*)$|not ok .*# TODO`,
	)
	infoShape = atStart(
		level+`(?:INFO|DEBUG|TRACE|NOTICE|[Ii]nfo|[Dd]ebug)(?:[\s:\]]|$)`,
		`.*\blevel"?[=:] ?"?(?i:info|debug|trace)\b`,
		`=== [A-Z]+ |\[ RUN |Subtest: |-- [A-Z]|checking .*\.\.\. `,
	)
	stepCounterShape = atStart(`\[ *\d+(?:/\d+|%)\] `)
	warningShape     = atStart(
		level+`(?:\w* ?Warning|WARN(?:ING)?|(?:npm )?warn(?:ing)?|DEPRECATION|Deprecated)(?:[\s:\[\]]|$)|W: `,
		`.*\blevel"?[=:] ?"?(?i:warn)`,
	)
	survivedShape = anywhere(`(?i)[,;.(:-] ?(?:retrying|will retry|trying again|continuing|going on|carrying on|` +
		`ignor(?:ed|ing)|skipping|falling back|using (?:the )?(?:default|cache|local|old|previous)\w*)\b[^:]*$`)
)

// The lines that say that something failed, but not why.
var (
	countShape = atStart(
		`(?i:\W*(?:[\w ]{1,20}: )?(?:\w+\. )?\d+%? (?:\w+ ){0,2}(?:passed|failed|failures?|errors?|problems?|`+
			`examples?|runs|tests)(?:[,;]| \|) \d+ )`,
		`(?i:\W*(?:found )?\d+ (?:\w+ )?(?:errors?|problems?|issues?|offenses?)(?: in \S+| \(.*|[.:]?$))`,
		`\W*\d+ (?:of|out of|/) \d+ (?:\w+ )?(?:tests?|checks?|specs?|cases?)\b|\d+ \w+ \(\d+ [a-z]+[,)]`,
		`ERROR SUMMARY: |Tests run: \d|.*\(Wstat: |Files=\d+, |Tasks: TOP|[^=]*(?:\w+=\d+ +){3,}\w+=\d+$`,
	)
	errorCountShape = atStart(`[^:]*\b[1-9]\d* (?:errors?|failures?|offenses?)\b[^:]*$|.*: [1-9]\d* \w+ found\.?$`)
	// buildStepShape is a step of a build or a package of tests, whose own output says what went wrong.
	buildStepShape = atStart(
		`FAILED: (?:\[code=|\S+$|[^\s:]*[./][^\s:]*(?: [^\s:]*[./][^\s:]*)+$)`,
		`> Task |FAIL\t|Execution failed for task `,
	)
	// wrapperShape is how a program says that its child failed. Its first flag makes all of it ignore letter case.
	wrapperShape = anywhere(
		`(?i)\b(?:exit(?:ed|ing)?|returned|failed|finished|ended|died)(?: with)?(?: an?)?(?: non-zero| error)?`+
			`(?: exit| return)?[ -](?:status|code|value)\b`,
		`\b(?:returned|exited(?: with)?) \(?\d+(?: exit| \(|\W*$| just)`,
		`\bnon-zero (?:exit|code|status)|\*\*\* \[.*\] |\bsubprocess-exited|\bcommand failed|-failed$`,
		`\b(?:previous|earlier|above|prior|compilation) errors?\b|\bsee (?:the )?(?:\w+ )?(?:above|logs?\b|output)`,
		`\b(?:did not|didn't) (?:\w+ ){1,2}successfully`,
		`(?:^Errors while |\berrors? (?:while )?(?:processing|generating) (?:package|archive))`,
		`\bthere (?:are|were) (?:\w+ )?(?:failures|errors)\W*$|\bcompil(?:e|ation) fail(?:ed|ure)\W*$`,
		`\bcompilation (?:aborted|terminated)|\bnot recoverable|\blifecycle script|\d+ Aborted |\bto rerun pass `,
	)
	refersBackShape   = anywhere(`(?i)\b(?:previous|earlier|above|prior) errors?\b`)
	addedMessageShape = anywhere(`: \pL+ \pL+ \S`)
)

// The lines that say why something failed.
var (
	// leadingLabelShape outranks any other level that the rest of its line mentions.
	leadingLabelShape = atStart(`\W{0,2}(?:(?i:error|fatal)|\w+(?:Error|Exception)|note: \S+ error)[:\]] \pL`)
	labelShape        = anywhere(
		// A word for failure at the start, as a label such as "KeyError:" or "error[E0308]:", or in capitals.
		`^\W*(?i:error|fatal|panic|exception|failed|cannot|can't|could not|couldn't|unable to|caused by)(?:[\s:\]!]|$)`,
		`(?i:error|exception|fatal|panic|fault|failed|failure|err)`+
			`(?: ?\[\w+\]| [A-Z]*-?\d+| \([\w ]+\))?[:!\]](?:[^:]|$)`,
		`\b(?:ERROR|FATAL|CRITICAL|SEVERE|CONFLICT)\b|^E: |^! \pL|^\[[A-Z]+_[A-Z_]+\] `,
		`\blevel"?[=:] ?"?(?:error|fatal)`,
		// An exception that is only named, and an error that is followed by its place.
		`\w(?:Error|Exception)\)?$|\b(?i:error) (?:at|in|on|near) |\bpanicked at |^terminate called |^\*\* \(`,
		` at \S+ line \d+\.$`,
	)
	diagnosticShape = atStart(
		`(?:\w+: )?`+position+`(?::| -| :)? (?i:fatal |syntax )?(?i:error)\b`,
		`(?:\w+: )?[^\s:]*\.[A-Za-z]\w*:(?:\d+:\d+:|\[\d+,\d+\]) \S`,
		`error\[\w+\]: |\d+:\d+ +error |CMake Error|[A-Z]{1,4}\d{3,4}:? \S`,
	)
	httpErrorShape = anywhere(
		`\b(?i:status|code|error|returned|responded with|HTTP(?:/[\d.]+)?)[ :=]+[45]\d\d(?:[^\w.:]|[.:]\s|\.?$)`,
	)
	// positionedShape is a message after a line number, which may be an error or only a line of a log.
	positionedShape = atStart(`(?:\w+: )?` + position + `: \S`)
	// pointedMessageShape is a whole message beside the caret that points into a source line.
	pointedMessageShape = atStart(`\^[-^~]* (?:\S+ ){4}`)
	// severeShape tells an error from the remarks on style that a linter prints in the same form.
	severeShape    = anywhere(`(?i:\berror\b)|\b[EF]\d{3,4}\b`)
	exceptionShape = atStart(`[\w.:]*\w(?:Error|Exception)\b(?: \[\w+\])?(?::|$)`)
	// complaintShape is the form that Unix programs give their errors, as in "cp: out: input is a folder",
	// or the start of a difference between two files.
	complaintShape  = atStart(`[a-z/.][\w./-]*: (?:\S+ +){2}\S*\pL|@@ -\d`)
	failedTestShape = atStart(
		// A word or a sign for failure, and then the name.
		`(?:--- |\[ *)?(?:FAIL|FAILED)(?: *\]|:| in)? +\S|not ok\b|[✕✗✘✖×●❌] +\S|\(fail\) |Failed test\b`,
		`ERROR:? +(?:test\w* \(|\S+::)|Failed \S+ \[[^\]]*s\]$|rspec \S+:\d+ |(?:Test|Failure) (?:Failed at|\()`,
		// The name, and then a word for failure.
		`.*\S(?: ?\.\.\.+ ?(?:\*\*\*)?(?i:fail(?:ed)?|error)\b|: FAIL(?:ED)?(?:$|:))`,
		`.*(?: \*\*\* FAILED| <<< (?:FAILURE|ERROR))`,
		`.*(?:::| > |\(\)).* (?:FAILED|ERROR)(?: +\[.*\])?$|\d+ - .* \([A-Z][\w ]+\)$`,
		// The heading of one test's report.
		`\d+\) \S|_{3,} .*\pL.* _{3,}$|---- .* stdout ----$|[\w:]+#test.*:$`,
	)
	// testStartShape announces a test, and ends in its name. The test's own output follows it.
	testStartShape = atStart(`=== (?:RUN|CONT|NAME) |\[ RUN +\] `)
	crossShape     = atStart(`[✕✗✘✖×❌]`)
	numberedShape  = atStart(`\d+\) `)
	// assertionShape is the start of a failed assertion, and comparedShape is one of the values that it compared.
	assertionShape = atStart(`(?i:assertion|expect(?:ed|ation)?\b|failed asserting|failure/error|value of:|got:)`)
	comparedShape  = atStart(`(?i:expected|actual|received|got|want|left|right|but was|which is) *:`)
)
