package secret

import (
	"math"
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
	shortest := math.MaxInt
	switch {
	case slices.Contains(r.Always, name):
		shortest = minPasswordLength
	case isPlaceholder(value):
	case passwordName.MatchString(name):
		shortest = minPasswordLength
	case secretName.MatchString(name):
		shortest = minLength
	}
	if len(value) >= shortest {
		secrets = append(secrets, value)
	}
	return secrets
}

// isPlaceholder reports whether a password is one that examples and test databases have. Such a word protects nothing,
// and masking it would hide it in ordinary text, and refuse every artifact that mentions it.
func isPlaceholder(password string) bool {
	return slices.Contains([]string{"password", "secret", "example", "postgres", "mariadb", "mongodb"}, password)
}

// userAndPassword holds the ways in which an address gives a user and a password. It does not use net/url,
// which refuses the unescaped passwords that many programs accept.
var userAndPassword = []*regexp.Regexp{
	regexp.MustCompile(`://([^\s:/?#]*):([^\s/?#]+)@`),
	// A password that holds one of / ? # is told from a port and a path by not starting with a number.
	regexp.MustCompile(`://([^\s:/?#]*):(\d*[^\s\d/?#][^\s/?#]*[/?#][^\s:=]*)@`),
	regexp.MustCompile(`^([^\s:/@]+):(\S+)@(?:tcp|unix)\(`),
	regexp.MustCompile(`^jdbc:oracle:\w+:([^\s/]+)/(\S+)@`),
}

var (
	// tokenAsUser matches a URL whose user has no password, and is too long to be a person's name.
	tokenAsUser = regexp.MustCompile(`://([^\s:/@]{20,})@`)
	// passwordParameter matches a parameter of a URL's query, or of a connection string.
	passwordParameter = regexp.MustCompile(
		`(?i)(?:password|pwd|secret|token|api_?key|accountkey)=(?:'([^']+)'|([^\s&;]+))`)
)

// embeddedPasswords returns the passwords inside a value such as a database's URL, both as written and unescaped.
func embeddedPasswords(value string) []string {
	var found []string
	for _, pattern := range userAndPassword {
		for _, match := range pattern.FindAllStringSubmatch(value, -1) {
			user, password := match[1], match[2]
			// A password such as "postgres" or "1234" is ordinary text elsewhere, so it is masked only after its user.
			if password == user || len(password) < minPasswordLength || isPlaceholder(password) {
				password = user + ":" + password
			}
			found = append(found, password)
		}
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
	return slices.DeleteFunc(found, func(password string) bool {
		return len(password) < minPasswordLength || isPlaceholder(password)
	})
}
