package config

import (
	"cmp"
	"fmt"
	"math"
	"net/mail"
	"net/netip"
	"net/url"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"andon/internal/task"
	"andon/internal/text"
)

func smtpSection(smtp *task.SMTP) decoder {
	return section(fields{
		"host": scalar(&smtp.Host, parseMailHost).
			doc("The mail server's host name."),
		"port": intAtLeast(1, &smtp.Port).
			doc("The mail server's port. The default is 587, or 465 if tls is implicit."),
		"tls": oneOf(&smtp.TLS, task.StartTLS, task.ImplicitTLS, task.NoTLS).
			doc("How the connection is encrypted. By default, a password is sent only over TLS."),
		"username": scalar(&smtp.Username, parseString).
			doc("The user to sign in as, if the mail server needs one."),
		"password_env": scalar(&smtp.PasswordEnv, secretVariable("password", "SMTP_PASSWORD")).
			doc("The name of the variable in the server's environment that holds the password."),
		"from": scalar(&smtp.From, parseMailAddress).
			doc("The address that mail is from, such as Andon <andon@example.com>."),
	}).then(func(key string, node *yaml.Node) error {
		switch {
		case smtp.Host == "" || smtp.From.Address == "":
			return errorAt(node, "%s needs a host, and the address that mail is from", key)
		case smtp.Port > math.MaxUint16:
			return errorAt(nodeAt(node, "port"), "%s.port must be from 1 to 65535", key)
		case (smtp.Username == "") != (smtp.PasswordEnv == ""):
			return errorAt(node, "%s needs both username and password_env to sign in, or neither", key)
		}
		*smtp = smtp.WithDefaults()
		return nil
	})
}

// parseMailHost never repeats the value in its error, because a URL that is pasted here may hold a password.
func parseMailHost(key, s string) (string, error) {
	host := strings.Trim(strings.TrimSpace(s), "[]")
	if _, err := netip.ParseAddr(host); err != nil && strings.ContainsAny(host, ":/@ ") {
		return "", fmt.Errorf("%s must be only a host, such as smtp.example.com: the port has a key of its own", key)
	}
	return host, nil
}

func parseMailAddress(key, s string) (mail.Address, error) {
	address, err := mail.ParseAddress(s)
	if err != nil {
		return mail.Address{}, fmt.Errorf("%s must be one mail address, such as Andon <andon@example.com>, not %s",
			key, text.Quote(s))
	}
	return *address, nil
}

func webhookProxy(policy *task.Policy) decoder {
	return scalar(&policy.WebhookProxy, parseProxy)
}

// parseProxy never repeats the value in its error, because it may hold a password.
func parseProxy(key, s string) (*url.URL, error) {
	if s == "" {
		return nil, nil
	}
	u, err := url.Parse(strings.TrimSpace(s))
	if err != nil || (u.Scheme != "http" && u.Scheme != "https") || u.Hostname() == "" ||
		u.RequestURI() != "/" || u.Fragment != "" || !isPort(cmp.Or(u.Port(), "80")) {
		return nil, fmt.Errorf("%s must be an http or https address with no path, such as "+
			"http://proxy.example.com:3128; in a password, write / as %%2F, # as %%23, ? as %%3F and %% as %%25", key)
	}
	return u, nil
}

func isPort(s string) bool {
	port, err := strconv.ParseUint(s, 10, 16)
	return err == nil && port > 0
}
