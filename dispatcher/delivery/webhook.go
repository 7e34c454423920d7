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

// newTransport uses no proxy, as that would take the choice of address out of Andon's hands.
// It is called directly and not through a client, so it follows no redirect and puts no URL in an error.
func newTransport() *http.Transport {
	return &http.Transport{
		DialContext:            (&net.Dialer{Control: refuseMetadata}).DialContext,
		IdleConnTimeout:        30 * time.Second,
		TLSHandshakeTimeout:    time.Minute,
		MaxResponseHeaderBytes: stream.ReplyLimit,
	}
}

// refuseMetadata sees each address after its name has been resolved, and before any packet is sent.
func refuseMetadata(_, address string, _ syscall.RawConn) error {
	resolved, err := netip.ParseAddrPort(address)
	if err == nil && !stream.Dialable(resolved.Addr()) {
		err = errors.New("that is a link-local or cloud metadata address, which Andon never calls")
	}
	return err
}

func (l *line) post(ctx context.Context, b stream.Batch, body []byte, mediaType string) stream.Reply {
	header := http.Header{"Content-Type": {mediaType}}
	if err := sign(header, b, body); err != nil {
		return stream.Reply{Trouble: err.Error()}
	}
	return l.request(ctx, b.Sub, http.MethodPost, b.Sub.URL, header, body)
}

func sign(header http.Header, b stream.Batch, body []byte) error {
	id, now := b.MessageID(), time.Now()
	var signatures []string
	for _, key := range b.Sub.Signing(now) {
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
func (l *line) probe(ctx context.Context, sub stream.Subscription) stream.Reply {
	ctx, cancel := context.WithTimeout(ctx, min(sub.Timeout, stream.ProbeInterval))
	defer cancel()
	const no = "ready_url says no: "
	reply := l.request(ctx, sub, http.MethodGet, sub.ReadyURL, http.Header{}, nil)
	switch {
	case reply.Acknowledged():
		return reply
	case reply.Code != 0:
		return stream.Reply{NotReady: true, Trouble: fmt.Sprint(no, "HTTP ", reply.Code)}
	case ctx.Err() != nil:
		return stream.Reply{NotReady: true, Trouble: no + "it did not answer in time"}
	default:
		return stream.Reply{NotReady: true, Trouble: no + secretsOf(sub).Mask(reply.Trouble), Malformed: reply.Malformed}
	}
}

func (l *line) request(ctx context.Context, sub stream.Subscription, method, address string, header http.Header, body []byte) stream.Reply {
	request, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(body))
	if err != nil {
		return stream.Reply{Trouble: "the address cannot be called"}
	}
	request.Header = header
	header.Set("User-Agent", "Andon")
	if user := request.URL.User; user != nil {
		password, _ := user.Password()
		request.SetBasicAuth(user.Username(), password)
	}
	if stream.Host(address) == stream.Host(sub.URL) {
		for name, value := range sub.Headers {
			header.Set(name, value)
		}
	}

	response, err := l.transport.RoundTrip(request)
	if err != nil {
		return stream.Reply{Trouble: explain(err), Malformed: mayQuoteReply(err)}
	}
	defer response.Body.Close()
	reply := stream.Reply{Code: response.StatusCode, RetryAfter: response.Header.Get("Retry-After")}
	if response.StatusCode < http.StatusOK {
		reply.Trouble = "it switched protocols" // such a body is a raw connection, which no timeout ends
	} else if reply.Body, err = io.ReadAll(io.LimitReader(response.Body, stream.ReplyLimit)); err != nil {
		reply.Trouble = fmt.Sprintf("HTTP %d, and then %s", reply.Code, explain(err))
		reply.Malformed = mayQuoteReply(err)
	}
	return reply
}

func explain(err error) string {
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

// secretsOf lists what a receiver might echo in an error, as many do with the path that they were called on.
func secretsOf(sub stream.Subscription) secret.Set {
	values := []string{sub.Secret, sub.OldSecret}
	for _, value := range sub.Headers {
		values = append(values, value, value[strings.LastIndexByte(value, ' ')+1:])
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
	return secret.Of(values...)
}
