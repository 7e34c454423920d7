package task

import "net/mail"

// SMTP is the mail server through which subscriptions send to mailto: addresses. Its Host is empty if there is none.
type SMTP struct {
	Host string
	Port int
	// TLS is empty if the connection is encrypted only where the server offers that. There is then no Username.
	TLS      SMTPTLS
	Username string
	// PasswordEnv names the variable in the server's environment that holds the password.
	PasswordEnv string
	From        mail.Address
}

// SMTPTLS says how the connection to a mail server is encrypted.
type SMTPTLS string

// The ways to connect to a mail server.
const (
	StartTLS    SMTPTLS = "starttls" // The connection starts plain, and must be encrypted before anything is sent.
	ImplicitTLS SMTPTLS = "implicit" // The connection is encrypted from its first byte.
	NoTLS       SMTPTLS = "none"
)

// The ports on which mail is submitted.
const (
	submissionPort  = 587
	implicitTLSPort = 465
)

// WithDefaults fills in the port and the encryption. A password is sent in the clear only if [NoTLS] was chosen.
func (s SMTP) WithDefaults() SMTP {
	switch {
	case s.Port == 0 && s.TLS == ImplicitTLS:
		s.Port = implicitTLSPort
	case s.Port == 0:
		s.Port = submissionPort
	}
	switch {
	case s.TLS == "" && s.Port == implicitTLSPort:
		s.TLS = ImplicitTLS
	case s.TLS == "" && s.Username != "":
		s.TLS = StartTLS
	}
	return s
}
