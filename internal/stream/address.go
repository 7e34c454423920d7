package stream

import (
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"andon/internal/fault"
	"andon/internal/text"
)

const maxURLBytes = 4096

// metadataAddresses lists the cloud metadata services, which give out a machine's credentials,
// that are not in a link-local range.
var metadataAddresses = []string{
	"100.100.100.200", "168.63.129.16", "192.0.0.192", "fd00:ec2::254", "fd00:ec2::23", "fd20:ce::254",
}

// nat64 is the range of IPv6 addresses that a gateway translates to the IPv4 address in their last four bytes.
var nat64 = netip.MustParsePrefix("64:ff9b::/96")

// Dialable reports whether a webhook may be sent to an IP address. It refuses link-local, multicast and cloud
// metadata addresses. It allows loopback and private addresses, because most receivers have one.
func Dialable(address netip.Addr) bool {
	address = address.WithZone("").Unmap()
	if nat64.Contains(address) {
		address = netip.AddrFrom4([4]byte(address.AsSlice()[12:]))
	}
	if address.IsLinkLocalUnicast() || address.IsMulticast() {
		return false
	}
	return !slices.Contains(metadataAddresses, address.String())
}

// checkURL validates an optional URL. Its errors never quote the URL, which may contain a secret.
func checkURL(field, address string) error {
	if address == "" {
		return nil
	}
	u, err := url.Parse(address)
	if err != nil || (u.Scheme != "http" && u.Scheme != "https") || u.Hostname() == "" ||
		strings.ContainsFunc(address, unicode.IsSpace) {
		return fault.Field(field, "%s must be an http or https address, such as https://example.com/hook", field)
	}
	if len(address) > maxURLBytes {
		return fault.Field(field, "%s is longer than the limit of %s characters", field, text.Number(maxURLBytes))
	}
	if u.Port() != "" {
		if port, err := strconv.ParseUint(u.Port(), 10, 16); err != nil || port == 0 {
			return fault.Field(field, "%s has a port that is not from 1 to 65535", field)
		}
	}
	if ip, err := netip.ParseAddr(u.Hostname()); err == nil && !Dialable(ip) {
		return fault.Field(field, "%s is a link-local or cloud metadata address, which Andon never calls", field)
	}
	return nil
}

// metadataNames lists the names by which a machine in a cloud finds its metadata service.
var metadataNames = []string{
	"metadata", "metadata.goog", "metadata.google.internal", "metadata.tencentyun.com",
	"instance-data", "instance-data.ec2.internal",
}

// MayHideMetadata reports whether a host that is not an IP address in the usual notation could lead a proxy to a
// metadata service, whatever it resolves to here. A resolver reads a host such as 0xa9.254.43518 as an address.
func MayHideMetadata(host string) bool {
	host = strings.TrimSuffix(strings.ToLower(host), ".")
	lastLabel := host[strings.LastIndexByte(host, '.')+1:]
	isNumber := strings.Trim(lastLabel, "0123456789") == "" || strings.HasPrefix(lastLabel, "0x")
	return isNumber || slices.Contains(metadataNames, host)
}

// Host returns a URL's host and port in lower case, or "" if the URL is invalid.
func Host(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return strings.ToLower(u.Host)
}

// SchemeAndHost returns a URL without the parts that may contain a secret, or "" if it has no scheme.
// Of a mail address it keeps only the domain.
func SchemeAndHost(address string) string {
	if isMailto(address) {
		return mailto + "…@" + MailDomain(address)
	}
	scheme, _, found := strings.Cut(address, "://")
	if !found {
		return ""
	}
	return scheme + "://" + Host(address)
}

func isHTTPS(address string) bool {
	u, err := url.Parse(address)
	return err == nil && u.Scheme == "https"
}
