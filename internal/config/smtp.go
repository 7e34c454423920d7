package config

import (
	"go.yaml.in/yaml/v3"

	"andon/internal/task"
)

func smtpSection(smtp *task.SMTP) decoder {
	decode := section(fields{
		"host":         scalar(&smtp.Host, parseString),
		"port":         intAtLeast(1, &smtp.Port),
		"username":     scalar(&smtp.Username, parseString),
		"password_env": scalar(&smtp.PasswordEnv, secretVariable("password", "SMTP_PASSWORD")),
		"from":         scalar(&smtp.From, parseString),
	})
	return func(key string, node *yaml.Node) error {
		if err := decode(key, node); err != nil {
			return err
		}
		if smtp.Host == "" || smtp.From == "" {
			return errorAt(node, "%s needs a host, and the address that mail is from", key)
		}
		return nil
	}
}

func webhookProxy(policy *task.Policy) decoder {
	return scalar(&policy.WebhookProxy, parseOrigin)
}
