package stream

import (
	"maps"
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

// HeaderNames returns the names of the headers in order. Unlike their values, they may be shown.
func (s Settings) HeaderNames() []string {
	return slices.Sorted(maps.Keys(s.Headers))
}

// KeepHeadersField is the field of the error that asks what should happen to the headers when a webhook moves.
const KeepHeadersField = "keep_headers"

// headersFor returns the stored headers for an edit that does not mention them. Nobody can read a header back, and it
// is often a credential, so the edit is refused if it would lose them or, without keep, send them to another server.
func (s Settings) headersFor(edited Settings, keep bool) (map[string]string, error) {
	names := strings.Join(s.HeaderNames(), ", ")
	switch {
	case len(s.Headers) > 0 && !edited.IsWebhook():
		receiver := "a command"
		if edited.IsMail() {
			receiver = "a mailto: address"
		}
		return nil, fault.Field("headers",
			"%s gets no headers, so the stored ones (%s) would be lost: "+
				"to remove them, set headers to none (null in the API)", receiver, names)
	case len(s.Headers) > 0 && !keep && !s.SharesHeadersWith(edited.URL):
		return nil, fault.Field(KeepHeadersField,
			"the webhook moves from %s to %s: choose whether to keep, replace or remove its headers (%s)",
			SchemeAndHost(s.URL), SchemeAndHost(edited.URL), names)
	default:
		return maps.Clone(s.Headers), nil
	}
}

// SharesHeadersWith reports whether the headers that were given for the webhook may also go to an address.
// It must name the same host and port, and must not use http if the webhook uses https.
func (s Settings) SharesHeadersWith(address string) bool {
	return Host(address) == Host(s.URL) && (isHTTPS(address) || !isHTTPS(s.URL))
}

// ParseHeader splits a header that a person typed as "Name: value" or "Name=value".
func ParseHeader(line string) (name, value string, err error) {
	i := strings.IndexAny(line, ":=")
	if i < 0 {
		return "", "", fault.Field("headers", "a header is written as Name: value")
	}
	return line[:i], line[i+1:], nil
}
