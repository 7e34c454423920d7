package web

import (
	"strings"
	"testing"

	"github.com/prometheus/client_golang/prometheus/testutil/promlint"
	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"

	"andon/internal/wire"
)

func TestPrometheusReadsTheMetrics(t *testing.T) {
	f, _ := newFixtureWithProblems(t)
	f.send("GET /metrics", "").want(401, "--role viewer")
	token := f.createToken("prometheus", "viewer")
	body := f.send("GET /metrics", "", bearer(token)...).want(200).body
	if problems := must(promlint.New(strings.NewReader(body)).Lint())(t); len(problems) > 0 {
		t.Errorf("promlint reports: %v", problems)
	}

	// Each key is a metric's name, followed by the values of its labels in the order of their names.
	got := map[string]float64{}
	parser := expfmt.NewTextParser(model.LegacyValidation)
	for name, family := range must(parser.TextToMetricFamilies(strings.NewReader(body)))(t) {
		for _, metric := range family.GetMetric() {
			key := name
			for _, label := range metric.GetLabel() {
				key += " " + label.GetValue()
			}
			got[key] = metric.GetGauge().GetValue() + metric.GetCounter().GetValue()
		}
	}
	attention := decode[wire.Page[wire.Item]](f.api("GET /attention", ""))
	for key, want := range map[string]int{
		"cards blocked":                        2,
		"cards done":                           1,
		"cards running":                        1,
		"cards triage":                         1,
		"cards review":                         0,
		"runs_total crashed shell":             2,
		"runs_total completed shell":           1,
		"attention_items":                      len(attention.Items),
		"board_paused":                         1,
		"outages":                              0,
		"profile_state keyless halted":         1,
		"profile_state keyless active":         0,
		"profile_state shell active":           1,
		"subscription_lag halted":              1,
		"subscription_lag skipped":             0,
		"subscription_dead_letters skipped":    1,
		"subscription_state halted halted":     1,
		"subscription_state retrying retrying": 1,
		"subscription_state active retrying":   0,
	} {
		if value, ok := got["andon_"+key]; !ok || value != float64(want) {
			t.Errorf("%s is %v (present: %v), want %d", key, value, ok, want)
		}
	}
}
