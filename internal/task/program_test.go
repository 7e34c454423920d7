package task

import (
	"maps"
	"testing"
)

func TestAProgramSeesOnlyWhatItsProfilePasses(t *testing.T) {
	p := Program{PassEnv: []string{"AWS_*", "ONE"}, Env: map[string]string{"TZ": "UTC"}}
	got := p.Environment([]string{
		"PATH=/bin", "LC_ALL=C", "TZ=CET", "AWS_REGION=a=b", "ONE=1", "ONE_MORE=2", "ANDON_TOKEN=x",
	})
	want := map[string]string{"PATH": "/bin", "LC_ALL": "C", "TZ": "UTC", "AWS_REGION": "a=b", "ONE": "1"}
	if !maps.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}
