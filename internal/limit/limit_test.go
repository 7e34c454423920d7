package limit

import (
	"strings"
	"testing"
)

func TestANameIsValidatedAndPutInLowerCase(t *testing.T) {
	for in, want := range map[string]string{
		" Deploy-Feed_2.x ": "deploy-feed_2.x", strings.Repeat("a", 64): strings.Repeat("a", 64),
		"": "", "a b": "", "a/b": "", "..": "", "é": "", strings.Repeat("a", 65): "",
	} {
		if got, err := CleanName("name", in); got != want || (err != nil) != (want == "") {
			t.Errorf("Name(%q) = %q, %v", in, got, err)
		}
	}
}

func TestNestingCountsOnlyBracketsOutsideStrings(t *testing.T) {
	for json, ok := range map[string]bool{
		strings.Repeat("[", 64) + strings.Repeat("]", 64): true,
		strings.Repeat(`{"a":`, 65):                       false,
		strings.Repeat("[],", 100):                        true,
		`"\"` + strings.Repeat("[", 100) + `"`:            true,
		`["\\",` + strings.Repeat("[", 64):                false,
	} {
		if err := CheckNesting("payload", []byte(json)); (err == nil) != ok {
			t.Errorf("%s gives %v", json, err)
		}
	}
}
