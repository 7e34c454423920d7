package access

import (
	"strings"
	"testing"
)

func TestRoleOf(t *testing.T) {
	provider := Provider{Issuer: "https://id.example.com", Roles: map[Role]*Members{
		Viewer:    {Groups: []string{"staff"}},
		Responder: {Groups: []string{"on-call"}},
		Operator:  {Subjects: []string{"7"}},
	}}
	for _, c := range []struct {
		subject string
		groups  []string
		want    Role
	}{
		{"1", nil, ""},
		{"1", []string{"staff"}, Viewer},
		{"1", []string{"staff", "on-call"}, Responder},
		{"7", []string{"staff"}, Operator},
		{"1", []string{"7"}, ""},
		{"staff", nil, ""},
		{"1", []string{"Staff"}, ""},
	} {
		if got := provider.RoleOf(Identity{provider.Issuer, c.subject, c.groups}); got != c.want {
			t.Errorf("%s in %q has the role %q, want %q", c.subject, c.groups, got, c.want)
		}
	}
	if got := provider.RoleOf(Identity{Issuer: "https://other.example.com", Subject: "7"}); got != "" {
		t.Errorf("another issuer's subject has the role %q", got)
	}
}

func TestHandle(t *testing.T) {
	for name, want := range map[string]string{
		"Maya":                  "maya",
		"maya.o@example.com":    "maya.o",
		"Maya  O'Neil!":         "maya-o-neil",
		"ma\x1b[2Jya\r\n\u202e": "ma-2jya",
		"hook:ci":               "hook-ci",
		"\u0430dmin":            "dmin",
		"山田":                    "second",
		"..":                    "second",
		strings.Repeat("x", 99): strings.Repeat("x", 32),
	} {
		if got := Handle(name, "Second"); got != want {
			t.Errorf("%q gives %q, want %q", name, got, want)
		}
	}
	if got := Handle("", "@"); got != "user" {
		t.Errorf("no usable name gives %q", got)
	}
}
