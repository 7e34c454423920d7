package stream

import (
	"math"
	"net/netip"
	"slices"
	"strings"
	"testing"

	"andon/internal/fault"
)

func TestAnInvalidSettingIsNamedAndNoSecretIsQuoted(t *testing.T) {
	header := func(name, value string) func(*Settings) {
		return func(s *Settings) { s.Headers = map[string]string{name: value} }
	}
	for _, c := range []struct {
		field, message string
		change         func(*Settings)
	}{
		{"streams", "at least one", func(s *Settings) { s.Streams = nil }},
		{"streams", "not a name", func(s *Settings) { s.Streams = []string{"a*b"} }},
		{"streams", "limit is 100", func(s *Settings) { s.Streams = make([]string, 101) }},
		{"kinds", "not a kind", func(s *Settings) { s.Kinds = []string{"*/paid"} }},
		{"kinds", "not a kind", func(s *Settings) { s.Kinds = []string{""} }},
		{"url", "needs a url", func(s *Settings) { s.URL = "" }},
		{"url", "http or https", func(s *Settings) { s.URL = "ftp://127.0.0.1/hunter2" }},
		{"url", "http or https", func(s *Settings) { s.URL = "http:///hunter2" }},
		{"url", "http or https", func(s *Settings) { s.URL = "http://127.0.0.1/a hunter2" }},
		{"url", "port", func(s *Settings) { s.URL = "http://127.0.0.1:65536/hunter2" }},
		{"url", "4,096", func(s *Settings) { s.URL += strings.Repeat("hunter2", 600) }},
		{"ready_url", "http or https", func(s *Settings) { s.ReadyURL = "/hunter2" }},
		{"receiver", "not both", func(s *Settings) { s.Receiver = "archive" }},
		{"receiver", "no receiver", func(s *Settings) {
			s.URL = ""
			s.Receiver = "other"
		}},
		{"on_failing_event", "halt or skip", func(s *Settings) { s.OnFailingEvent = "drop" }},
		{"format", "json, slack, discord, ntfy or text", func(s *Settings) { s.Format = "xml" }},
		{"resume_on", "not a kind", func(s *Settings) { s.ResumeOn = "deploy/*" }},
		{"unavailable_errors", "empty", func(s *Settings) { s.UnavailableErrors = []string{" "} }},
		{"batch_size", "1 to 1,000", func(s *Settings) { s.BatchSize = 1001 }},
		{"max_attempts", "from 1", func(s *Settings) { s.MaxAttempts = 0 }},
		{"backoff_base_ms", "from 1", func(s *Settings) { s.BackoffBase = Milliseconds(math.MinInt64) }},
		{"backoff_cap_ms", "below backoff_base_ms", func(s *Settings) { s.BackoffCap = Milliseconds(999) }},
		{"timeout_ms", "from 1", func(s *Settings) { s.Timeout = Milliseconds(math.MaxInt64) }},
		{"headers", "name of a header", header("Authorization Bearer hunter2", "=")},
		{"headers", "itself", header("webhook-signature", "hunter2")},
		{"headers", "one line", header("X-Key", "hunter2\r\nX-Other: 1")},
		{"headers", "only to a url", func(s *Settings) {
			s.URL = ""
			s.Receiver = "archive"
			s.Headers = map[string]string{"A": "hunter2"}
		}},
	} {
		settings := webhookSettings()
		c.change(&settings)
		err := newTestSub(t, HaltOnFailure).try(Subscribe("a", settings, StartNow, "", ""))
		wantError(t, err, fault.Invalid, c.message)
		if err != nil && (fault.FieldOf(err) != c.field || strings.Contains(err.Error(), "hunter2")) {
			t.Errorf("%s is refused as %s, with %q", c.field, fault.FieldOf(err), err)
		}
	}
}

func TestLinkLocalAndMetadataAddressesAreNotDialable(t *testing.T) {
	for want, addresses := range map[bool][]string{
		true: {
			"127.0.0.1", "::1", "10.0.0.7", "172.16.0.1", "192.168.1.1", "100.64.0.1", "fd12::1",
			"203.0.113.9", "2001:db8::1", "64:ff9b::cb00:7109",
		},
		false: {
			"169.254.169.254", "169.254.0.1", "::ffff:169.254.169.254", "64:ff9b::a9fe:a9fe",
			"fe80::1", "fe80::1%eth0",
			"100.100.100.200", "::ffff:100.100.100.200", "168.63.129.16",
			"fd00:ec2::254", "fd00:ec2::254%eth0", "224.0.0.1",
		},
	} {
		for _, address := range addresses {
			if Dialable(netip.MustParseAddr(address)) != want {
				t.Errorf("Dialable(%s) is not %t", address, want)
			}
		}
	}
}

func TestATargetIsNamedByItsHostAlone(t *testing.T) {
	s := Settings{URL: "https://ada:hunter2@Hooks.Example:8443/T0/hunter2?key=hunter2"}
	if got := s.Target(); got != "hooks.example:8443" {
		t.Errorf("it is %q", got)
	}
}

func TestFiltersAreExactOrPrefixesAndSystemMustBeNamed(t *testing.T) {
	for _, c := range []struct {
		streams, kinds, stream, kind string
		want                         bool
	}{
		{"orders", "", "orders", "paid", true},
		{"orders", "", "orders.eu", "paid", false},
		{"board orders*", "", "orders.eu", "paid", true},
		{"*", "", Board, "created", true},
		{"* sys* system*", "", System, "x", false},
		{"system", "", System, "x", true},
		{"*", "order/* refund", "a", "order/paid", true},
		{"*", "order/* refund", "a", "refunded", false},
		{"*", "Paid", "a", "paid", false},
	} {
		if (Filter{strings.Fields(c.streams), strings.Fields(c.kinds)}).Matches(c.stream, c.kind) != c.want {
			t.Errorf("wrong result for %+v", c)
		}
	}
}

func TestAFilterIsNormalizedAndLosesItsDuplicates(t *testing.T) {
	f, err := Filter{Streams: []string{" Orders ", "orders", "EU *"}, Kinds: []string{" Paid", "Paid"}}.Clean()
	if err != nil || !slices.Equal(f.Streams, []string{"orders", "eu*"}) || !slices.Equal(f.Kinds, []string{"Paid"}) {
		t.Errorf("it is %q, %v", f, err)
	}
}
