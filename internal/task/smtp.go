package task

// SMTP is the mail server through which subscriptions send to mailto: addresses. Its Host is empty if there is none.
type SMTP struct {
	Host     string
	Port     int
	Username string
	// PasswordEnv names the variable in the server's environment that holds the password.
	PasswordEnv string
	From        string
}
