package config

import (
	"strings"
	"testing"

	"andon/internal/task"
)

func TestAMailServerNeedsTLSByDefaultIfItHasAPassword(t *testing.T) {
	const signIn = "username: andon, password_env: SMTP_PASSWORD"
	for keys, want := range map[string]task.SMTP{
		"":                     {Port: 587},
		signIn:                 {Port: 587, TLS: task.StartTLS},
		"port: 25, " + signIn:  {Port: 25, TLS: task.StartTLS},
		"port: 465":            {Port: 465, TLS: task.ImplicitTLS},
		"tls: Implicit":        {Port: 465, TLS: task.ImplicitTLS},
		"tls: none, " + signIn: {Port: 587, TLS: task.NoTLS},
	} {
		got := mustParse(t, "server: {smtp: {host: '[::1]', from: 'Andon <a@example.test>', "+keys+"}}").Policy.SMTP
		if got.Port != want.Port || got.TLS != want.TLS || got.Host != "::1" || got.From.Address != "a@example.test" {
			t.Errorf("%q gives %+v", keys, got)
		}
	}
}

func TestABadMailServerOrProxyIsRefusedWithoutItsPassword(t *testing.T) {
	for server, want := range map[string]string{
		"smtp: {host: mail.test}":                                    "address that mail is from",
		"smtp: {host: 'smtp://a:hunter2@mail.test', from: a@b.test}": "only a host",
		"smtp: {host: 'mail.test:587', from: a@b.test}":              "only a host",
		"smtp: {host: mail.test, from: andon}":                       "one mail address",
		"smtp: {host: mail.test, from: a@b.test, port: 70000}":       "from 1 to 65535",
		"smtp: {host: mail.test, from: a@b.test, username: a}":       "both username and password_env",
		"webhook_proxy: 'a:hunter2@proxy.test:3128'":                 "http or https address",
		"webhook_proxy: 'http://a:hunter2#x@proxy.test'":             "%23",
		"webhook_proxy: 'http://a:12#hunter2@proxy.test'":            "%23",
		"webhook_proxy: 'http://a:hunter2@proxy.test:99999'":         "http or https address",
		"webhook_proxy: 'http://a:hunter2@proxy.test/path'":          "no path",
	} {
		_, err := Parse([]byte("server: {"+server+"}"), Home(t.TempDir()))
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s gives %v, want %q", server, err, want)
		}
	}
}
