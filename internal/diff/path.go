package diff

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// DisplayPath returns a path as it is, unless it has characters that cannot be seen or bytes that are not UTF-8.
// It then returns the path in quotes, with escapes, so that no two files look alike.
func DisplayPath(path string) string {
	isHidden := func(r rune) bool { return !strconv.IsGraphic(r) }
	if utf8.ValidString(path) && !strings.ContainsFunc(path, isHidden) {
		return path
	}
	return strconv.QuoteToGraphic(path)
}

// pathInHeader returns NAME from "a/NAME b/NAME". A name may contain spaces, so the text is split in the middle.
// That is wrong for a renamed file, whose names have lines of their own.
func pathInHeader(names string) string {
	second := names[min(len(names), len(names)/2+1):]
	return strings.TrimPrefix(unquote(second), "b/")
}

// unquote undoes git's quoting of a path. Unlike [strconv.Unquote], it keeps bytes that are not UTF-8.
func unquote(path string) string {
	rest, isQuoted := strings.CutPrefix(path, `"`)
	if !isQuoted {
		return path
	}
	rest = strings.TrimSuffix(rest, `"`)
	var plain []byte
	for rest != "" {
		char, tail := rest[0], rest[1:]
		if char == '\\' {
			if escaped, _, afterEscape, err := strconv.UnquoteChar(rest, '"'); err == nil {
				char, tail = byte(escaped), afterEscape
			}
		}
		plain = append(plain, char)
		rest = tail
	}
	return string(plain)
}
