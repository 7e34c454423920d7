package config

import (
	"go.yaml.in/yaml/v4"

	"andon/internal/task"
)

func smtpSection(smtp *task.SMTP) decoder {
	return section(fields{
		"host": scalar(&smtp.Host, parseString).
			doc("The mail server's host name."),
		"port": intAtLeast(1, &smtp.Port).
			doc("The mail server's port."),
		"username": scalar(&smtp.Username, parseString).
			doc("The user to sign in as, if the mail server needs one."),
		"password_env": scalar(&smtp.PasswordEnv, secretVariable("password", "SMTP_PASSWORD")).
			doc("The name of the variable in the server's environment that holds the password."),
		"from": scalar(&smtp.From, parseString).
			doc("The address that mail is from."),
	}).then(func(key string, node *yaml.Node) error {
		if smtp.Host == "" || smtp.From == "" {
			return errorAt(node, "%s needs a host, and the address that mail is from", key)
		}
		return nil
	})
}

func webhookProxy(policy *task.Policy) decoder {
	return scalar(&policy.WebhookProxy, parseOrigin)
}
