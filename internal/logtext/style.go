package logtext

import (
	"image/color"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// Colour is one of a terminal's six hues, or grey. The empty one is the page's own.
type Colour string

// Style is how a terminal would show some text. The zero Style is plain.
type Style struct {
	Foreground, Background  Colour
	Bold, Italic, Underline bool
}

// colourOf leaves black and white to the page, because each is unreadable in one of its themes.
func colourOf(c color.Color) Colour {
	basic := ansi.Convert16(c)
	if basic == ansi.BrightBlack {
		return "grey"
	}
	return [...]Colour{"", "red", "green", "yellow", "blue", "magenta", "cyan", ""}[basic%8]
}

// apply changes the style as the parameters of an SGR sequence say, such as "1;31". It ignores those that it does not
// know, which include the ones that hide text or make it blink.
func (s *Style) apply(parameters string) {
	codes := strings.Split(parameters, ";")
	for len(codes) > 0 {
		first, subcodes, hasSubcodes := strings.Cut(codes[0], ":")
		codes = codes[1:]
		code := number(first)
		if code != 38 && code != 48 && code != 58 {
			s.set(code)
			continue
		}
		var colour Colour
		if hasSubcodes {
			// The colour space, which is usually empty, may come before the red.
			colour, _ = extendedColour(strings.Split(strings.Replace(subcodes, "::", ":", 1), ":"))
		} else {
			colour, codes = extendedColour(codes)
		}
		switch code {
		case 38:
			s.Foreground = colour
		case 48:
			s.Background = colour
		}
	}
}

func (s *Style) set(code int) {
	switch {
	case code == 0:
		*s = Style{}
	case code == 1 || code == 22:
		s.Bold = code == 1
	case code == 3 || code == 23:
		s.Italic = code == 3
	case code == 4 || code == 24:
		s.Underline = code == 4
	case code == 39:
		s.Foreground = ""
	case code == 49:
		s.Background = ""
	case code >= 30 && code <= 37:
		s.Foreground = colourOf(ansi.BasicColor(code - 30))
	case code >= 40 && code <= 47:
		s.Background = colourOf(ansi.BasicColor(code - 40))
	case code >= 90 && code <= 97:
		s.Foreground = colourOf(ansi.BrightBlack + ansi.BasicColor(code-90))
	case code >= 100 && code <= 107:
		s.Background = colourOf(ansi.BrightBlack + ansi.BasicColor(code-100))
	}
}

// extendedColour reads an index, as in 5;196, or red, green and blue, as in 2;255;0;0. It also returns the other codes.
func extendedColour(codes []string) (Colour, []string) {
	level := func(i int) uint8 { return uint8(number(codes[i])) }
	switch {
	case len(codes) >= 2 && codes[0] == "5":
		return colourOf(ansi.IndexedColor(level(1))), codes[2:]
	case len(codes) >= 4 && codes[0] == "2":
		return colourOf(color.RGBA{R: level(1), G: level(2), B: level(3), A: 0xff}), codes[4:]
	default:
		return "", nil
	}
}

// number reads an empty code as 0, as a terminal does.
func number(code string) int {
	n, _ := strconv.Atoi(code)
	return n
}
