package search

import (
	"slices"
	"strings"
	"unicode"
)

// Prefixes returns a query for the texts that have every typed word, whole or as the start of a word.
func Prefixes(typed string) string {
	var query []string
	for _, word := range words(foldWords(typed)) {
		query = appendPhrase(query, word, true)
	}
	return strings.Join(query, " ")
}

// Terms is like [Prefixes], for texts that are full of numbers and ids. A number matches only whole, so that 1042 does
// not find 10420. Words in quotation marks, or joined as in "inv-2027-03", must follow each other.
func Terms(typed string) string {
	var query []string
	for i, part := range strings.Split(straightQuotes.Replace(typed), `"`) {
		if isQuoted := i%2 == 1; isQuoted {
			query = appendPhrase(query, part, false)
			continue
		}
		for term := range strings.FieldsSeq(part) {
			query = appendPhrase(query, term, !endsInNumber(term))
		}
	}
	return strings.Join(query, " ")
}

// straightQuotes undoes what the keyboard of a phone does to quotation marks.
var straightQuotes = strings.NewReplacer("“", `"`, "”", `"`, "„", `"`)

// appendPhrase lets only letters, digits and marks through, so nothing that is typed acts as an operator.
func appendPhrase(query []string, phrase string, asPrefix bool) []string {
	phrase = strings.Join(words(Text(phrase)), " ")
	if phrase == "" {
		return query
	}
	if asPrefix {
		phrase += "*"
	}
	phrase = `"` + phrase + `"`
	if slices.Contains(query, phrase) {
		return query // The index would look it up again.
	}
	return append(query, phrase)
}

func words(s string) []string {
	return strings.FieldsFunc(s, func(r rune) bool { return !isWordChar(r) })
}

func endsInNumber(term string) bool {
	all := words(term)
	return len(all) > 0 && strings.TrimFunc(all[len(all)-1], unicode.IsDigit) == ""
}
