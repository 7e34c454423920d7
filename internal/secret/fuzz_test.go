package secret

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func FuzzNoSecretSurvivesHoweverItIsWritten(f *testing.F) {
	f.Add("hunter2hunter2", "abababab", "x ", "ab", uint8(3))
	f.Add(`pass"word\é`, "password", `"`, "\n", uint8(1))
	f.Fuzz(func(t *testing.T, first, second, before, after string, step uint8) {
		set := NewSet(first, second)
		whole := before + first + after + second
		masked := set.Mask(whole)
		for piece := range strings.SplitSeq(masked, Placeholder) {
			if slices.ContainsFunc(set, func(value string) bool { return strings.Contains(piece, value) }) {
				t.Fatalf("%q has one of %q", masked, set)
			}
		}

		var streamed strings.Builder
		w := set.Writer(&streamed)
		for part := range slices.Chunk([]byte(whole), 1+int(step)) {
			_, _ = w.Write(part)
		}
		if err := w.Flush(); err != nil || streamed.String() != masked {
			t.Fatalf("whole it is %q, and in parts %q: %v", masked, &streamed, err)
		}

		var back string
		encoded, _ := json.Marshal(whole)
		err := json.Unmarshal(set.MaskJSON(encoded), &back)
		if err != nil || (utf8.ValidString(masked+whole) && back != masked) {
			t.Fatalf("as JSON it is %q, not %q: %v", back, masked, err)
		}
	})
}
