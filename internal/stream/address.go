package stream

import (
	"net/netip"
	"net/textproto"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"andon/internal/fault"
)

// Where clouds hand out a machine's credentials, besides the link-local ranges.
var metadataAddresses = []string{"100.100.100.200", "168.63.129.16", "192.0.0.192", "fd00:ec2::254", "fd00:ec2::23", "fd20:ce::254"}

var nat64 = netip.MustParsePrefix("64:ff9b::/96")

// Dialable reports whether a webhook may go to an address. Loopback and private ones are
// allowed, as that is where most receivers live.
func Dialable(address netip.Addr) bool {
	address = address.WithZone("").Unmap()
	if nat64.Contains(address) {
		address = netip.AddrFrom4([4]byte(address.AsSlice()[12:]))
	}
	return !address.IsLinkLocalUnicast() && !address.IsMulticast() && !slices.Contains(metadataAddresses, address.String())
}

// checkURL never repeats the URL, as it may hold a secret.
func checkURL(field, address string) error {
	if address == "" {
		return nil
	}
	u, err := url.Parse(address)
	if err != nil || (u.Scheme != "http" && u.Scheme != "https") || u.Hostname() == "" || strings.ContainsFunc(address, unicode.IsSpace) {
		return fault.Field(field, "%s must be an http or https address, such as https://example.com/hook", field)
	}
	if len(address) > 4096 {
		return fault.Field(field, "%s is longer than the limit of 4,096 characters", field)
	}
	if port, err := strconv.ParseUint(u.Port(), 10, 16); u.Port() != "" && (err != nil || port == 0) {
		return fault.Field(field, "%s has a port that is not from 1 to 65535", field)
	}
	if ip, err := netip.ParseAddr(u.Hostname()); err == nil && !Dialable(ip) {
		return fault.Field(field, "%s is a link-local or cloud metadata address, which Andon never calls", field)
	}
	return nil
}

var (
	headerName = regexp.MustCompile("^[-!#$%&'*+.^_`|~0-9A-Za-z]+$")
	ownHeaders = []string{"Host", "Content-Length", "Transfer-Encoding", "Connection", "Upgrade", "Webhook-Id", "Webhook-Timestamp", "Webhook-Signature"}
)

func cleanHeaders(headers map[string]string) (map[string]string, error) {
	if len(headers) > longestList {
		return nil, fault.Field("headers", "headers has %d items, and the limit is %d", len(headers), longestList)
	}
	cleaned := map[string]string{}
	for name, value := range headers {
		name, value = textproto.CanonicalMIMEHeaderKey(strings.TrimSpace(name)), strings.TrimSpace(value)
		switch {
		case len(name) > 200 || !headerName.MatchString(name):
			// It is not repeated: with its colon left out, it holds the value too.
			return nil, fault.Field("headers", "the name of a header must be one word, as in Name: value")
		case slices.Contains(ownHeaders, name):
			return nil, fault.Field("headers", "Andon sets the header %s itself", name)
		case len(value) > 8<<10 || strings.ContainsFunc(value, unicode.IsControl):
			return nil, fault.Field("headers", "the value of the header %s must be one line of at most 8 KiB", name)
		}
		cleaned[name] = value
	}
	return cleaned, nil
}

// ParseHeader reads a header as people type it: "Name: value", or "Name=value".
func ParseHeader(line string) (name, value string, err error) {
	i := strings.IndexAny(line, ":=")
	if i < 0 {
		return "", "", fault.Field("headers", "a header is written as Name: value")
	}
	return line[:i], line[i+1:], nil
}
