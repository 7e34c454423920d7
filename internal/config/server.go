package config

func serverSection(config *Config) decoder {
	return section(fields{
		"public_url":    scalar(&config.PublicURL, parseOrigin),
		"worker_url":    scalar(&config.WorkerURL, parseOrigin),
		"oidc":          oidcSection(&config.OIDC),
		"smtp":          smtpSection(&config.Policy.SMTP),
		"webhook_proxy": webhookProxy(config.Policy),
	})
}
