// Package search prepares text for SQLite's full-text index, and turns what a person types into a query for it.
//
// The index knows only ASCII: it ignores its case, and splits text at its spaces and punctuation. It takes any other
// character for part of a word, so this package decides what the words of other scripts are.
package search

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// Text returns what to index so that the words of s can be found.
func Text(s string) string {
	s = strings.ReplaceAll(s, "\x00", " ") // The index would take it for the end of the text.
	if isASCII(s) {
		return s
	}
	var spaced strings.Builder
	for _, r := range foldWords(s) {
		switch {
		case !isWordChar(r):
			spaced.WriteByte(' ')
		case isUnspaced(r):
			// These scripts have no spaces, so each character is indexed as a word, and a word is found as a phrase.
			spaced.WriteString(" " + string(r) + " ")
		default:
			spaced.WriteRune(r)
		}
	}
	return spaced.String()
}

// foldWords is like [Fold], but first drops the symbols, which could become letters, as in "№1042".
func foldWords(s string) string {
	return Fold(strings.Join(strings.FieldsFunc(s, unicode.IsSymbol), " "))
}

// Fold returns s without the differences that a search ignores: letter case, accents, and width, as in "ＡＢＣ".
func Fold(s string) string {
	if isASCII(s) {
		return strings.ToLower(s)
	}
	// Decomposing comes first, because it can give capitals, as "™" does.
	decomposed := cases.Fold().String(norm.NFKD.String(s))
	return norm.NFC.String(plainLetters.Replace(strings.Map(dropOptional, decomposed)))
}

// plainLetters covers the letters that Unicode does not split into a base and an accent.
var plainLetters = strings.NewReplacer(
	"ø", "o", "ł", "l", "đ", "d", "ð", "d", "ħ", "h", "ı", "i", "ŧ", "t", "æ", "ae", "œ", "oe", "þ", "th",
)

// optional holds the marks that people may or may not write. Other marks, such as the vowels of Devanagari, are part
// of a word's spelling.
var optional = &unicode.RangeTable{R16: []unicode.Range16{
	{Lo: 0x00ad, Hi: 0x00ad, Stride: 1}, // The soft hyphen
	{Lo: 0x0300, Hi: 0x036f, Stride: 1}, // The accents of Latin, Greek and Cyrillic
	{Lo: 0x0591, Hi: 0x05bd, Stride: 1}, // Hebrew points
	{Lo: 0x05bf, Hi: 0x05bf, Stride: 1},
	{Lo: 0x05c1, Hi: 0x05c2, Stride: 1},
	{Lo: 0x0640, Hi: 0x0640, Stride: 1}, // The Arabic tatweel
	{Lo: 0x064b, Hi: 0x065f, Stride: 1}, // Arabic vowels
	{Lo: 0x0670, Hi: 0x0670, Stride: 1},
	{Lo: 0x200d, Hi: 0x200d, Stride: 1}, // The joiner
	{Lo: 0xfe00, Hi: 0xfe0f, Stride: 1}, // Variation selectors
}}

func dropOptional(r rune) rune {
	if unicode.Is(optional, r) {
		return -1
	}
	return r
}

func isWordChar(r rune) bool {
	return unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark)
}

// isUnspaced includes Korean, which has spaces, but joins nouns and particles into one word.
func isUnspaced(r rune) bool {
	const longVowel = 'ー' // It belongs to both kinds of kana, so Unicode lists it under neither.
	return r == longVowel || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul,
		unicode.Bopomofo, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.Yi)
}

func isASCII(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return r >= utf8.RuneSelf })
}
