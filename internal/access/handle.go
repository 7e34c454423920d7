package access

import (
	"strings"
)

// ProviderPrefix starts the name of everyone who signs in through an identity provider. No token, profile or invited
// person can have a colon in their name, so nobody can take one of those names by choosing it at the provider.
const ProviderPrefix = "sso:"

const maxHandleLength = 32

// Handle makes a short name from the first usable one of the names that a person has at their provider.
// It keeps only ASCII letters and digits, so that no name can be made to look exactly like another.
func Handle(names ...string) string {
	isSeparator := func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') && r != '.' && r != '_' }
	for _, name := range names {
		name, _, _ = strings.Cut(strings.ToLower(name), "@") // Some providers use an email address.
		handle := strings.Join(strings.FieldsFunc(name, isSeparator), "-")
		handle = strings.Trim(handle[:min(len(handle), maxHandleLength)], "._-")
		if handle != "" {
			return handle
		}
	}
	return "user"
}
