package delivery

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"syscall"
	"time"

	webhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"andon/internal/secret"
	"andon/internal/stream"
)

// newTransport uses no proxy, because Andon could not check the address that a proxy connects to.
// The transport is used without an http.Client, so it follows no redirect and puts no URL in an error.
func newTransport() *http.Transport {
	return &http.Transport{
		DialContext:            (&net.Dialer{Control: refuseMetadata}).DialContext,
		IdleConnTimeout:        30 * time.Second,
		TLSHandshakeTimeout:    time.Minute,
		MaxResponseHeaderBytes: stream.MaxReplyBytes,
	}
}

// refuseMetadata checks each address after its name has been resolved, and before any packet is sent.
func refuseMetadata(_, address string, _ syscall.RawConn) error {
	resolved, err := netip.ParseAddrPort(address)
	if err != nil {
		return err
	}
	if !stream.Dialable(resolved.Addr()) {
		return errors.New("that is a link-local or cloud metadata address, which Andon never calls")
	}
	return nil
}

func (c *caller) post(ctx context.Context, b stream.Batch, body []byte, mediaType string) stream.Reply {
	header := http.Header{"Content-Type": {mediaType}}
	if err := sign(header, b, body); err != nil {
		return stream.Reply{Failure: err.Error()}
	}
	return c.request(ctx, b.Sub, http.MethodPost, b.Sub.URL, header, body)
}

func sign(header http.Header, b stream.Batch, body []byte) error {
	id := b.MessageID()
	now := time.Now()
	var signatures []string
	for _, key := range b.Sub.SigningSecrets(now) {
		signer, err := webhooks.NewWebhook(key)
		if err != nil {
			return err
		}
		signature, err := signer.Sign(id, now, body)
		if err != nil {
			return err
		}
		signatures = append(signatures, signature)
	}
	header.Set(webhooks.HeaderWebhookID, id)
	header.Set(webhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	header.Set(webhooks.HeaderWebhookSignature, strings.Join(signatures, " "))
	return nil
}

// probe asks ready_url whether the receiver is ready. If it is not, the reply says why.
func (c *caller) probe(ctx context.Context, sub stream.Subscription) stream.Reply {
	ctx, cancel := context.WithTimeout(ctx, min(sub.Timeout, stream.ReadyCheckInterval))
	defer cancel()
	const prefix = "ready_url says no: "
	reply := c.request(ctx, sub, http.MethodGet, sub.ReadyURL, http.Header{}, nil)
	switch {
	case reply.Acknowledged():
		return reply
	case reply.Code != 0:
		return stream.Reply{NotReady: true, Failure: fmt.Sprint(prefix, "HTTP ", reply.Code)}
	case ctx.Err() != nil:
		return stream.Reply{NotReady: true, Failure: prefix + "it did not answer in time"}
	default:
		masked := secretsOf(sub).Mask(reply.Failure)
		return stream.Reply{NotReady: true, Failure: prefix + masked, MayQuoteReply: reply.MayQuoteReply}
	}
}

func (c *caller) request(
	ctx context.Context, sub stream.Subscription, method, address string, header http.Header, body []byte,
) stream.Reply {
	request, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(body))
	if err != nil {
		return stream.Reply{Failure: "the address cannot be called"}
	}
	request.Header = header
	header.Set("User-Agent", "Andon")
	if user := request.URL.User; user != nil {
		password, _ := user.Password()
		request.SetBasicAuth(user.Username(), password)
	}
	// The subscription's headers may hold credentials, so a ready_url on another server does not get them.
	if sub.SharesHeadersWith(address) {
		for name, value := range sub.Headers {
			header.Set(name, value)
		}
	}

	response, err := c.transport.RoundTrip(request)
	if err != nil {
		return stream.Reply{Failure: describeError(err), MayQuoteReply: mayQuoteReply(err)}
	}
	defer response.Body.Close()
	reply := stream.Reply{Code: response.StatusCode, RetryAfter: response.Header.Get("Retry-After")}
	if response.StatusCode < http.StatusOK {
		// The body of such a response is the raw connection, and no timeout would end a read from it.
		reply.Failure = "it switched protocols"
		return reply
	}
	reply.Body, err = io.ReadAll(io.LimitReader(response.Body, stream.MaxReplyBytes))
	if err != nil {
		reply.Failure = fmt.Sprintf("HTTP %d, and then %s", reply.Code, describeError(err))
		reply.MayQuoteReply = mayQuoteReply(err)
	}
	return reply
}

func describeError(err error) string {
	if closedEarly(err) {
		return "the connection was closed early"
	}
	return err.Error()
}

func closedEarly(err error) bool {
	return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
}

// mayQuoteReply reports whether an error's text may hold bytes that the receiver sent. The errors in which net/http
// quotes what it could not parse have no type of their own, so every error counts unless its type is known to be safe.
func mayQuoteReply(err error) bool {
	_, network := errors.AsType[net.Error](err)
	_, certificate := errors.AsType[*tls.CertificateVerificationError](err)
	_, notTLS := errors.AsType[tls.RecordHeaderError](err)
	return !network && !certificate && !notTLS && !closedEarly(err)
}

// secretsOf lists the secrets that a receiver might echo in an error. Many echo the path that they were called on.
func secretsOf(sub stream.Subscription) secret.Set {
	values := []string{sub.Secret}
	for _, old := range sub.OldSecrets {
		values = append(values, old.Secret)
	}
	for _, value := range sub.Headers {
		token := value[strings.LastIndexByte(value, ' ')+1:] // This drops a scheme such as "Bearer".
		values = append(values, value, token)
	}
	for _, address := range []string{sub.URL, sub.ReadyURL} {
		if u, err := url.Parse(address); err == nil {
			password, _ := u.User.Password()
			values = append(values, u.RequestURI(), u.Path, u.RawQuery, password)
			values = append(values, strings.Split(u.Path+"/"+u.EscapedPath(), "/")...)
			for _, parameter := range u.Query() {
				values = append(values, parameter...)
			}
		}
	}
	return secret.NewSet(values...)
}
