package delivery

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/mail"
	"net/textproto"
	"os"

	gomail "github.com/wneessen/go-mail"
	"github.com/wneessen/go-mail/smtp"

	"andon/internal/secret"
	"andon/internal/stream"
	"andon/internal/task"
)

// sendMail sends a batch as one mail, over a connection of its own that ends with ctx.
func (s *Service) sendMail(ctx context.Context, b stream.Batch) (stream.Reply, secret.Set) {
	policy := s.store.Policy()
	server := policy.SMTP
	password := os.Getenv(server.PasswordEnv)
	switch {
	case server.Host == "":
		return stream.Reply{Failure: stream.NoMailServer}, nil
	case server.Username != "" && password == "":
		return stream.Reply{Failure: server.PasswordEnv + ", which server.smtp.password_env names, " +
			"is not set in the server's environment: set it, and restart the server"}, nil
	}
	encode := func(s string) string { return base64.StdEncoding.EncodeToString([]byte(s)) }
	// A refusal often quotes the recipient, and goes on to the event log and to other subscriptions.
	secrets := secret.NewSet(b.Sub.Recipient(),
		password, encode(password), encode("\x00"+server.Username+"\x00"+password))

	session, err := dialMailServer(ctx, server, password)
	if err != nil {
		return mailFailure(stream.MailConnection, err), secrets
	}
	// The answer to QUIT changes nothing: the server has already taken the mail, or refused it.
	defer func() { _ = session.Quit() }()
	recipient := mail.Address{Address: b.Sub.Recipient()}
	step, err := transmit(session, server.From, recipient, newMail(b, server, &recipient, policy.ServerURL))
	if err != nil {
		return mailFailure(step, err), secrets
	}
	return stream.Reply{MailStep: step, Code: smtpAccepted}, secrets
}

const smtpAccepted = 250

func newMail(b stream.Batch, server task.SMTP, recipient *mail.Address, serverURL string) *gomail.Msg {
	m := gomail.NewMsg(gomail.WithNoDefaultUserAgent())
	m.FromMailAddress(&server.From)
	m.ToMailAddress(recipient)
	m.Subject(b.Subject())
	// A retry has the same id, by which a mail reader drops a copy that had arrived after all.
	m.SetMessageIDWithValue(b.MessageID() + "@" + stream.MailDomain(server.From.Address))
	m.SetGenHeader("Auto-Submitted", "auto-generated") // This asks for no out-of-office reply.
	m.SetBodyString(gomail.TypeTextPlain, b.Message(serverURL))
	return m
}

// transmit returns the last step that it reached. The library's own Send would hide the server's words in a sentence,
// and would report an error after the mail has been accepted.
func transmit(session *smtp.Client, from, to mail.Address, m *gomail.Msg) (stream.MailStep, error) {
	from.Name = ""
	if err := session.Mail(from.String()); err != nil {
		return stream.MailSender, err
	}
	if err := session.Rcpt(to.String()); err != nil {
		return stream.MailRecipient, err
	}
	data, err := session.Data()
	if err != nil {
		return stream.MailData, err
	}
	if _, err := m.WriteTo(data); err != nil {
		return stream.MailData, err
	}
	return stream.MailMessage, data.Close()
}

func mailFailure(step stream.MailStep, err error) stream.Reply {
	// A success of the wrong kind, such as 250 for DATA, is no acceptance of the mail.
	if refusal, ok := errors.AsType[*textproto.Error](err); ok && refusal.Code >= 400 {
		return stream.Reply{MailStep: step, Code: refusal.Code, Body: []byte(refusal.Msg)}
	}
	_, malformed := errors.AsType[textproto.ProtocolError](err)
	_, unexpected := errors.AsType[*textproto.Error](err)
	return stream.Reply{
		MailStep:      step,
		Failure:       fmt.Sprint("the mail server: ", describeError(err)),
		MayQuoteReply: malformed || unexpected,
	}
}
