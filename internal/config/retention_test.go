package config

import (
	"strings"
	"testing"
	"time"
)

func TestOnlyAFileThatSetsARetentionHasOne(t *testing.T) {
	const day = 24 * time.Hour
	for file, want := range map[string]time.Duration{
		"":                          0,
		"kanban: {retention: }":     0,
		string(Starter):             90 * day,
		"kanban: {retention: 90D}":  90 * day,
		"kanban: {retention: 90 d}": 90 * day,
		"kanban: {retention: 36h}":  36 * time.Hour,
	} {
		if got := mustParse(t, file).Policy.Retention; got != want {
			t.Errorf("%q gives %v, want %v", file, got, want)
		}
	}
}

func TestARetentionThatCouldBeASlipIsRefused(t *testing.T) {
	for _, value := range []string{"0", "0d", "90", "129600", "-90d", "3m", "3M", "23h", "1y", "90 days", "off", `""`} {
		_, err := Parse([]byte("kanban:\n  retention: "+value), "/data")
		if err == nil || !strings.HasPrefix(err.Error(), "line 2: kanban.retention must be") {
			t.Errorf("%s gives %v", value, err)
		}
	}
}
