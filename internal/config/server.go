package config

func serverSection(config *Config) decoder {
	return section(fields{
		"public_url": scalar(&config.PublicURL, parseOrigin).
			doc("The address behind a proxy, used for links, secure cookies and the trusted origin."),
		"worker_url": scalar(&config.WorkerURL, parseOrigin).
			doc("The address at which workers reach the server. By default, its listening address."),
		"oidc": oidcSection(&config.OIDC).
			doc("The OpenID Connect provider through which people sign in."),
		"smtp": smtpSection(&config.Policy.SMTP).
			doc("The mail server that sends notices to mailto: addresses."),
		"webhook_proxy": webhookProxy(config.Policy).
			doc("The proxy through which webhooks are sent, such as http://proxy.example.com:3128."),
	})
}
