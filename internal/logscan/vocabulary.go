package logscan

var (
	// knownErrorPhrases are the messages of networks, operating systems, shells, linkers and runtimes.
	knownErrorPhrases = newVocabulary(`connection reset, connection failed, econnrefused, econnreset, enotfound,
		etimedout, enospc, eacces, eaddrinuse, could not connect, couldn't connect, cannot connect, can't connect,
		failed to connect, unable to connect, unreachable, no route to, could not resolve host, name resolution,
		service not known, service unavailable, bad gateway, too many requests, already in use, no space left,
		read-only file, too many open files, out of memory, cannot allocate, not permitted, unauthorized,
		authentication failed, no module named, certificate has expired, no such, not found, enoent, does not exist,
		doesn't exist, is a directory, not a directory, file exists, not empty, broken pipe, input/output error,
		invalid argument, resource busy, denied, refused, forbidden, timed out, exceeded, segmentation fault,
		bus error, illegal instruction, unbound variable, parameter not set, syntax error, undefined reference,
		undefined symbol, undefined symbols, multiple definition, duplicate symbol, no rule to make, assertion,
		assertionerror`)
	// complaintPhrases are how a sentence says that something is wrong.
	complaintPhrases = newVocabulary(`not, no, cannot, can't, couldn't, don't, doesn't, didn't, isn't, won't,
		unable, invalid, illegal, bad, wrong, incorrect, missing, unknown, unrecognized, unexpected, unsupported,
		undefined, unresolved, unterminated, unmet, malformed, corrupt, corrupted, mismatch, conflict, duplicate,
		rejected, expired, expected, required, requires, must, too, already, insufficient, timeout, killed, locked,
		broken, violates`)
	harmlessPhrases = newVocabulary(`0 error, 0 errors, 0 failed, 0 failures, no error, no errors, no failures,
		without error, without errors, errors 0, failures 0, failed 0`)
	failureWords = newVocabulary(`fail, fails, failed, failing, failure, failures, error, errors, errored,
		fatal, aborted, aborting, abort, stopped, terminated, terminating, unsuccessful, incomplete, giving, gave,
		wrong, problem, problems, exiting, interrupted, nok`)
	// summaryWords can sum up any failure of any program, so they say nothing about this one.
	summaryWords = newVocabulary(`a, an, the, this, these, some, all, one, or, more, and, of, in, on, at, to,
		for, with, after, during, while, due, by, out, up, is, are, was, were, has, have, had, been, did, not, no,
		there, you, it, now, following, looks, like, something, went, oops, sorry, occurred, encountered, detected,
		found, generated, emitted, test, tests, subtest, subtests, suite, suites, spec, specs, example, examples,
		case, cases, check, checks, file, files, assertions, snapshots, summary, report, result, results, short,
		info, total, time, elapsed, real, duration, ran, run, runs, running, pass, passed, passing, skipped, ignored,
		pending, cancelled, todo, warning, warnings, ok, done, finished, completed, successful, build, builds, job,
		step, task, tasks, stage, script, command, subcommand, process, processing, execution, compilation, compile,
		collection, configuring, child, pid, line, exit, status, code, s, ms, sec, secs, seconds, details, log,
		logs, above, what, console, attempt, attempts, end, output`)
	// activityWords start a line about work that goes well. So does any word that ends in "ing".
	activityWords = newVocabulary(`done, finished, started, start, compiled, built, copied, uploaded,
		downloaded, fetched, loaded, created, removed, wrote, saved, processed, installed, collected, cleaned,
		cleanup, sent`)
	notActivityWords = newVocabulary(`missing, nothing, something, string, ping, during, failing, dangling,
		conflicting`)
	// activityPhrases say the same later in a line.
	activityPhrases = newVocabulary(`entering directory, leaving directory, has been allocated`)
	// recoveryPhrases say that a program has found a way around the error above.
	recoveryPhrases = newVocabulary(`continuing, going on, carrying on, ignored, ignoring, falling back, using`)
	warningWords    = newVocabulary(`warning, warnings`)
	// testWords show that an error is about tests, even if it names none.
	testWords = newVocabulary(`test, tests, spec, specs, check, checks, case, cases, assertion, assertions`)
	// headingWords are in the headings of a test run.
	headingWords = newVocabulary(`summary, ran all, console`)
	// specificFailures are the things whose failure is a reason in itself.
	specificFailures = newVocabulary(`verification, validation, checksum, signature, login, handshake,
		constraint, allocation, lookup, decryption`)
)
