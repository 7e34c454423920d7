package stream

import (
	"net/textproto"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"andon/internal/fault"
	"andon/internal/limit"
)

const (
	maxHeaderNameBytes            = 200
	maxHeaderValue     limit.Size = 8 << 10
)

var headerNamePattern = regexp.MustCompile("^[-!#$%&'*+.^_`|~0-9A-Za-z]+$")

// reservedHeaders lists the headers that Andon or its HTTP client sets on each call.
var reservedHeaders = []string{
	"Host", "Content-Length", "Transfer-Encoding", "Connection", "Upgrade",
	"Webhook-Id", "Webhook-Timestamp", "Webhook-Signature",
}

// cleanHeaders returns the headers as they are stored, with canonical names. Its errors never quote a value.
func cleanHeaders(headers map[string]string) (map[string]string, error) {
	if err := limit.CheckCount("headers", len(headers), maxListLength); err != nil {
		return nil, err
	}
	cleaned := map[string]string{}
	for name, value := range headers {
		name = textproto.CanonicalMIMEHeaderKey(strings.TrimSpace(name))
		value = strings.TrimSpace(value)
		switch {
		case len(name) > maxHeaderNameBytes || !headerNamePattern.MatchString(name):
			// The error does not quote the name either: if the user forgot the colon, it contains the value.
			return nil, fault.Field("headers", "the name of a header must be one word, as in Name: value")
		case slices.Contains(reservedHeaders, name):
			return nil, fault.Field("headers", "Andon sets the header %s itself", name)
		case len(value) > int(maxHeaderValue) || strings.ContainsFunc(value, unicode.IsControl):
			return nil, fault.Field("headers",
				"the value of the header %s must be one line of at most %s", name, maxHeaderValue)
		}
		cleaned[name] = value
	}
	return cleaned, nil
}

// ParseHeader splits a header that a person typed as "Name: value" or "Name=value".
func ParseHeader(line string) (name, value string, err error) {
	i := strings.IndexAny(line, ":=")
	if i < 0 {
		return "", "", fault.Field("headers", "a header is written as Name: value")
	}
	return line[:i], line[i+1:], nil
}
