package logscan

import (
	"slices"
	"strings"
	"sync"
	"unicode"
)

// words holds the words of a line in lower case, with a space before and after each. Names such as "error.log" or
// "on_failure" stay whole, so they are not taken for the words in them.
type words string

const noWords words = " "

func splitWords(s string) words {
	var b strings.Builder
	b.WriteByte(' ')
	isSeparator := func(r rune) bool { return !isAlphanumeric(r) && !strings.ContainsRune("._/'-", r) }
	for field := range strings.FieldsFuncSeq(strings.ToLower(s), isSeparator) {
		if word := strings.TrimFunc(field, func(r rune) bool { return !isAlphanumeric(r) }); word != "" {
			b.WriteString(word)
			b.WriteByte(' ')
		}
	}
	return words(b.String())
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// vocabulary is a set of words and phrases, which are listed under their first word.
type vocabulary func() map[string][]string

// newVocabulary takes a list that is separated by commas.
func newVocabulary(list string) vocabulary {
	return sync.OnceValue(func() map[string][]string {
		phrases := map[string][]string{}
		for phrase := range strings.SplitSeq(list, ",") {
			parts := strings.Fields(phrase)
			phrases[parts[0]] = append(phrases[parts[0]], strings.Join(parts, " ")+" ")
		}
		return phrases
	})
}

func (v vocabulary) hasWord(word string) bool { return slices.Contains(v()[word], word+" ") }

// has reports whether the line has any word or phrase of a vocabulary.
func (w words) has(v vocabulary) bool {
	for rest := string(w[1:]); rest != ""; {
		word, next, _ := strings.Cut(rest, " ")
		for _, phrase := range v()[word] {
			if strings.HasPrefix(rest, phrase) {
				return true
			}
		}
		rest = next
	}
	return false
}

func (w words) list() []string { return strings.Fields(string(w)) }

func isSummaryWord(word string) bool {
	return unicode.IsDigit(rune(word[0])) || summaryWords.hasWord(word) || failureWords.hasWord(word)
}

// onlySumUp reports whether a line has nothing but the words and numbers of a summary, as in "FAILED (failures=1)".
func (w words) onlySumUp() bool {
	list := w.list()
	if slices.ContainsFunc(list, func(word string) bool { return !isSummaryWord(word) }) {
		return false
	}
	if strings.Contains(string(w), " no ") && !w.has(harmlessPhrases) {
		return false // "No tests found" is a reason.
	}
	// Without a word for failure, "19 20" is a value, but "Ran 2 tests" is a count.
	isCount := strings.ContainsAny(string(w), "0123456789") && strings.ContainsFunc(string(w), unicode.IsLetter)
	return w.has(failureWords) || (isCount && !w.has(complaintPhrases)) || w.has(headingWords)
}

// onlyNameWhatFailed reports whether a line is a short subject and a word for failure, as in "Error: upload failed".
func (w words) onlyNameWhatFailed() bool {
	const maxSubjectWords = 3
	if w.has(specificFailures) {
		return false
	}
	subject, failed := 0, false
	for _, word := range w.list() {
		switch {
		case failureWords.hasWord(word):
			isLabel := word == "error" || word == "fatal"
			failed = failed || (subject > 0 && !isLabel && word != "wrong")
		case isSummaryWord(word), isExceptionName(word), word == "exception", word == "thread", word == "main":
		case failed, complaintPhrases.hasWord(word):
			return false
		default:
			subject++
		}
	}
	return failed && subject <= maxSubjectWords
}

func isExceptionName(word string) bool {
	return strings.HasSuffix(word, "error") || strings.HasSuffix(word, "exception")
}

// reportActivity reports whether a line starts as "Compiling x" or "uploaded 3 files" does.
func (w words) reportActivity() bool {
	first, _, _ := strings.Cut(string(w[1:]), " ")
	isVerb := strings.HasSuffix(first, "ing") && !notActivityWords.hasWord(first)
	return isVerb || activityWords.hasWord(first) || w.has(activityPhrases)
}
