package stream

import (
	"net/mail"
	"net/url"
	"slices"
	"strings"

	"andon/internal/fault"
)

const mailto = "mailto:"

// maxMailAddressBytes is the longest address that SMTP carries.
const maxMailAddressBytes = 254

var errMailFormat = fault.Field("format", "format must be text for a mailto: address")

func isMailto(address string) bool {
	return strings.HasPrefix(address, mailto)
}

// IsMail reports whether the receiver is a mailto: address.
func (s Settings) IsMail() bool {
	return isMailto(s.URL)
}

// Recipient returns the mail address in a mailto: address, or "" if its escapes are invalid.
func (s Settings) Recipient() string {
	recipient, _ := url.PathUnescape(strings.TrimPrefix(s.URL, mailto))
	return recipient
}

// MailDomain returns what follows the @ of a mail address, in lower case.
func MailDomain(address string) string {
	_, domain, _ := strings.Cut(strings.ReplaceAll(address, "%40", "@"), "@")
	return strings.ToLower(domain)
}

// cleanAddress returns a receiver's address as it is stored. A mail address may be typed without its scheme.
func cleanAddress(address string) string {
	address = strings.TrimSpace(address)
	switch scheme, rest, hasScheme := strings.Cut(address, ":"); {
	case hasScheme && strings.EqualFold(scheme+":", mailto):
		return mailto + strings.TrimSpace(strings.TrimPrefix(rest, "//"))
	case !hasScheme && strings.Contains(address, "@") && !strings.Contains(address, "/"):
		return mailto + address
	default:
		return address
	}
}

// checkMailto allows one recipient, because a server that refused one of several would hold back the mail of all.
func checkMailto(address string) error {
	recipient := Settings{URL: address}.Recipient()
	parsed, err := mail.ParseAddress(recipient)
	if err != nil || parsed.Address != recipient || len(recipient) > maxMailAddressBytes ||
		strings.Contains(address, "?") {
		return fault.Field("url", "url must be one mail address and nothing else, such as mailto:ops@example.com")
	}
	return nil
}

// HaltNoMailServer halts a subscription to a mailto: address while config.yaml has no server.smtp.
const HaltNoMailServer HaltReason = "no_mail_server"

// NoMailServer is the error of a subscription to a mailto: address while config.yaml has no server.smtp.
const NoMailServer = "a mailto: address needs a mail server: add server.smtp to config.yaml, and run `andon reload`"

func (c *Change) lacksMailServer() bool {
	return c.Sub.IsMail() && !c.Log.HasMailServer
}

// FollowMailServer halts a subscription whose mail server has left config.yaml, and ends that halt when it is back.
func FollowMailServer(c *Change) error {
	switch s := &c.Sub; {
	case !s.isStopped() && c.lacksMailServer():
		s.setError(NoMailServer)
		c.halt(HaltNoMailServer)
	case s.Halt == HaltNoMailServer && !c.lacksMailServer():
		c.resumeDelivery(false)
		s.setError("")
	}
	return nil
}

// MailStep is the part of sending a mail that a server has answered, as people read it in an error.
type MailStep string

// The steps of sending a mail, in order.
const (
	MailConnection MailStep = "the connection" // This includes the encryption and the sign-in.
	MailSender     MailStep = "the sender"
	MailRecipient  MailStep = "the recipient"
	MailData       MailStep = "the DATA command"
	MailMessage    MailStep = "the message"
)

var (
	// A server answers with one of these statuses when a mailbox does not exist, but also when it will not relay.
	// The enhanced status that starts its words, if there is one, tells which (RFC 3463).
	noMailboxStatuses = []int{550, 551, 553}
	noMailboxDetails  = []string{"", "5.1.1", "5.1.2", "5.1.3", "5.1.6", "5.1.10"}
	// These enhanced statuses say that a message is too large.
	tooLargeDetails = []string{"5.2.3", "5.3.4"}
	// These start the enhanced statuses about an address, a mailbox, the server, the route and the protocol.
	// Some servers report them only once they have read the message, such as a sending quota that is used up.
	otherSubjects = []string{"5.1.", "5.2.", "5.3.", "5.4.", "5.5."}
)

// classifyMail classifies a mail server's refusal. An event is at fault only if the server has read it, has refused it
// for good, and does not name another cause.
func classifyMail(r Reply) Class {
	detail, _, _ := strings.Cut(string(r.Body), " ")
	if !strings.HasPrefix(detail, "5.") {
		detail = ""
	}
	namesOtherCause := !slices.Contains(tooLargeDetails, detail) &&
		slices.ContainsFunc(otherSubjects, func(subject string) bool { return strings.HasPrefix(detail, subject) })
	switch {
	case r.MailStep == MailRecipient &&
		slices.Contains(noMailboxStatuses, r.Code) && slices.Contains(noMailboxDetails, detail):
		return ClassGone
	case r.MailStep == MailMessage && r.Code/10 == 55 && !namesOtherCause:
		return ClassFailingEvent
	default:
		return ClassUnavailable
	}
}
