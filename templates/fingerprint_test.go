package templates

import (
	"strings"
	"testing"
)

func TestAFingerprintCoversEverythingButWhatDiffersOnEachRender(t *testing.T) {
	const page = `<div id="page" data-now="NOW"><time datetime="when" data-relative>AGO</time> after ` +
		`<input type="hidden" name="request_id" value="RANDOM"><a title="data-now=">label</a><a href="/">end`
	for part, isCovered := range map[string]bool{
		"NOW": false, "AGO": false, "RANDOM": false, "when": true, "after": true, "label": true, "end": true,
	} {
		changed := strings.Replace(page, part, "other", 1)
		if differs := Fingerprint([]byte(changed)) != Fingerprint([]byte(page)); differs != isCovered {
			t.Errorf("a change of %s changes the fingerprint: %v", part, differs)
		}
	}
}
