package secret

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// minPasswordLength is the length of the shortest password, or value of a listed variable, that is masked.
// It is below minLength because people choose such values, and because they are sure to be secret.
const minPasswordLength = 6

// Rules holds a program's exceptions to the rule that a variable's name shows whether it is secret.
type Rules struct {
	// Always names variables that are secret whatever they are called.
	Always []string `json:"always,omitempty"`
	// Never names variables that hold no secret, although they look as if they did.
	Never []string `json:"never,omitempty"`
}

// FromEnv returns the secrets among NAME=value pairs.
func (r Rules) FromEnv(env []string) Set {
	var values []string
	for _, pair := range env {
		name, value, _ := strings.Cut(pair, "=")
		values = append(values, r.secretsOf(name, value)...)
	}
	return longestFirst(values)
}

// VariableOf returns the name of the variable that a secret of [Rules.FromEnv] came from, or "".
func (r Rules) VariableOf(env []string, secret string) string {
	for _, pair := range env {
		name, value, _ := strings.Cut(pair, "=")
		if slices.Contains(r.secretsOf(name, value), secret) {
			return name
		}
	}
	return ""
}

var (
	passwordName = regexp.MustCompile(`(?i)PASS(WORD|WD|PHRASE)|(^|_)PASS(_|$)|(DB|PG|SSH)PASS$|_PWD?$`)
	secretName   = regexp.MustCompile(`(?i)KEY|TOKEN|SECRET|CREDENTIAL|WEBHOOK|(^|_)(PAT|AUTH|AUTHORIZATION|COOKIE)$`)
)

func (r Rules) secretsOf(name, value string) []string {
	if slices.Contains(r.Never, name) {
		return nil
	}
	secrets := embeddedPasswords(value)
	// A value that was read from a file often ends with a line break, which a program trims before it uses the value.
	value = strings.TrimSpace(value)
	certain := passwordName.MatchString(name) || slices.Contains(r.Always, name)
	if (certain && len(value) >= minPasswordLength) || (secretName.MatchString(name) && len(value) >= minLength) {
		secrets = append(secrets, value)
	}
	return secrets
}

var (
	// userAndPassword matches the start of a URL, or of a MySQL address such as app:password@tcp(db).
	// It does not use net/url, which refuses the unescaped passwords that many programs accept.
	userAndPassword = regexp.MustCompile(`://([^\s:/@]*):([^\s,]+)@|^([^\s:/@]+):(\S+)@(?:tcp|unix)\(`)
	// tokenAsUser matches a URL whose user has no password, and is too long to be a person's name.
	tokenAsUser = regexp.MustCompile(`://([^\s:/@]{20,})@`)
	// passwordParameter matches a parameter of a URL's query, or of a connection string.
	passwordParameter = regexp.MustCompile(`(?i)(?:password|pwd|secret|token|api_?key|accountkey)=(?:'([^']+)'|([^\s&;]+))`)
)

// embeddedPasswords returns the passwords inside a value such as a database's URL, both as written and unescaped.
func embeddedPasswords(value string) []string {
	var found []string
	for _, match := range userAndPassword.FindAllStringSubmatch(value, -1) {
		user, password := match[1]+match[3], match[2]+match[4]
		// A password such as "postgres" or "1234" is an ordinary word elsewhere, so it is masked only after its user.
		if password == user || len(password) < minPasswordLength {
			password = user + ":" + password
		}
		found = append(found, password)
	}
	for _, match := range tokenAsUser.FindAllStringSubmatch(value, -1) {
		found = append(found, match[1])
	}
	for _, match := range passwordParameter.FindAllStringSubmatch(value, -1) {
		found = append(found, match[1]+match[2])
	}
	for _, written := range found {
		if unescaped, err := url.PathUnescape(written); err == nil {
			found = append(found, unescaped)
		}
	}
	return slices.DeleteFunc(found, func(password string) bool { return len(password) < minPasswordLength })
}
