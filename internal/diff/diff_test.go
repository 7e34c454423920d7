package diff

import (
	"bytes"
	"reflect"
	"slices"
	"strings"
	"testing"
)

const twoHunks = `diff --git a/a.txt b/a.txt
index 1..2 100644
--- a/a.txt
+++ b/a.txt
@@ -3,3 +3,3 @@ heading
 same

--- old
+++ new` + "\r" + `
@@ -20 +20 @@
-last
\ No newline at end of file
+last
`

func TestLinesAreNumberedOnBothSides(t *testing.T) {
	want := []Line{
		{Kind: Hunk, Text: "@@ -3,3 +3,3 @@ heading"},
		{Kind: Unchanged, Old: 3, New: 3, Text: "same"},
		{Kind: Unchanged, Old: 4, New: 4},
		{Kind: Removed, Old: 5, Text: "-- old"},
		{Kind: Added, New: 5, Text: "++ new", CRLF: true},
		{Kind: Hunk, Text: "@@ -20 +20 @@"},
		{Kind: Removed, Old: 20, Text: "last"},
		{Kind: Remark, Text: " No newline at end of file"},
		{Kind: Added, New: 20, Text: "last"},
	}
	if got := slices.Collect(ParseLines(twoHunks)); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v\nwant %+v", got, want)
	}
}

func TestAPatchThatTheFirstReleaseCutKeepsItsFiles(t *testing.T) {
	index, err := Scan(strings.NewReader(twoHunks + "diff --git a/b b/b\n@@ -0,0 +1,9 @@\n+one\n+tw\n" +
		"[andon: the diff is cut here; the worktree has all of it]\n"))
	added, removed := index.Totals()
	if err != nil || !index.Cut || len(index.Files) != 2 || added != 4 || removed != 2 {
		t.Errorf("got %+v, %v", index, err)
	}
}

func TestPathsThatCannotBeSeenAreQuoted(t *testing.T) {
	for header, want := range map[string]string{
		`a/a b/c b/a b/c`:                 "a b/c",
		`"a/caf\303\251" "b/caf\303\251"`: "café",
		"a/\xff b/\xff":                   `"\xff"`,
		"\"a/\xff\\t\" \"b/\xff\\t\"":     `"\xff\t"`,
		"a/a\u202eb b/a\u202eb":           `"a\u202eb"`,
	} {
		index, err := Scan(strings.NewReader(fileHeader + header + "\n"))
		if err != nil || index.Files[0].Path != want {
			t.Errorf("%q gives %+v and %v, want the path %s", header, index, err, want)
		}
	}
}

func FuzzShortenKeepsEveryFileAndItsCounts(f *testing.F) {
	f.Add(twoHunks+strings.ReplaceAll(twoHunks, "a.txt", "longer.txt"), 200)
	f.Add("+x\n@@\ndiff --git \ndiff --git \"\\\n@@", 0)
	f.Fuzz(func(t *testing.T, patch string, limit int) {
		limit = max(0, limit)
		whole, _ := Scan(strings.NewReader(patch))
		text, index, err := Shorten(strings.NewReader(patch), int64(limit))
		if err != nil || len(index.Files) != len(whole.Files) {
			t.Fatalf("%d of %d files are listed: %v", len(index.Files), len(whole.Files), err)
		}
		kept := 0
		for i, file := range index.Files {
			original := whole.Files[i]
			if file.Path != original.Path || file.Added != original.Added || file.Removed != original.Removed {
				t.Errorf("%+v became %+v", original, file)
			}
			if file.Omitted {
				continue
			}
			part := text[file.Offset:][:file.Size]
			kept += len(part)
			if !bytes.Equal(part, []byte(patch[original.Offset:][:original.Size])) {
				t.Errorf("the text of %s became %q", file.Path, part)
			}
			if lines := slices.Collect(ParseLines(string(part))); len(lines) != file.Lines {
				t.Errorf("%s has %d lines, and its index says %d", file.Path, len(lines), file.Lines)
			}
		}
		if kept > limit {
			t.Errorf("%d bytes are kept, with a limit of %d", kept, limit)
		}
	})
}
