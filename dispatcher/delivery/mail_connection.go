package delivery

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"strconv"
	"strings"
	"time"

	gomail "github.com/wneessen/go-mail"
	"github.com/wneessen/go-mail/smtp"

	"andon/internal/stream"
	"andon/internal/task"
)

// dialMailServer connects to a mail server, encrypts the connection and signs in. The context must have a deadline.
func dialMailServer(ctx context.Context, server task.SMTP, password string) (*smtp.Client, error) {
	deadline, _ := ctx.Deadline()
	tlsConfig := &tls.Config{ServerName: server.Host}
	options := []gomail.Option{
		gomail.WithTimeout(max(time.Until(deadline), 0) + time.Second), // The context ends first.
		gomail.WithTLSConfig(tlsConfig),
		gomail.WithTLSPolicy(startTLSPolicy(server.TLS)),
		gomail.WithDialContextFunc(func(context.Context, string, string) (net.Conn, error) {
			return connect(ctx, server, tlsConfig)
		}),
	}
	if server.Username != "" {
		// config.yaml alone decides whether the connection must be encrypted, so the mechanisms need not check again.
		options = append(options, gomail.WithUsername(server.Username), gomail.WithPassword(password),
			gomail.WithOpportunisticSMTPAuth(gomail.SMTPAuthPlainNoEnc, gomail.SMTPAuthLoginNoEnc))
	}
	client, err := gomail.NewClient(server.Host, options...)
	if err != nil {
		return nil, err
	}
	session, err := client.DialToSMTPClientWithContext(ctx)
	// The library has no type for this error.
	if err != nil && strings.HasSuffix(err.Error(), "does not support STARTTLS") {
		return nil, errors.New("it offers no STARTTLS, so nothing was sent: " +
			"use a port that has TLS, or set server.smtp.tls to none if the network is safe")
	}
	return session, err
}

func startTLSPolicy(mode task.SMTPTLS) gomail.TLSPolicy {
	switch mode {
	case task.StartTLS:
		return gomail.TLSMandatory
	case task.ImplicitTLS, task.NoTLS:
		return gomail.NoTLS
	default:
		return gomail.TLSOpportunistic
	}
}

// connect opens a connection that is closed when ctx ends. The library heeds a context only while it dials,
// and leaves the connection open after most errors.
func connect(ctx context.Context, server task.SMTP, tlsConfig *tls.Config) (net.Conn, error) {
	dialer := net.Dialer{Control: refuseMetadata}
	conn, err := dialer.DialContext(ctx, "tcp", net.JoinHostPort(server.Host, strconv.Itoa(server.Port)))
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() { conn.Close() })
	limited := limitedConn{Conn: conn, reader: io.LimitReader(conn, stream.MaxReplyBytes)}
	if server.TLS == task.ImplicitTLS {
		return tls.Client(limited, tlsConfig), nil
	}
	return limited, nil
}

// limitedConn keeps a server that never ends its reply from filling the memory.
type limitedConn struct {
	net.Conn
	reader io.Reader
}

func (c limitedConn) Read(p []byte) (int, error) {
	return c.reader.Read(p)
}
