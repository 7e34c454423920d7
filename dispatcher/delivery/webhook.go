package delivery

import (
	"bytes"
	"context"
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

// probe asks ready_url. Its error says why the answer is no.
func (l *line) probe(ctx context.Context, sub stream.Subscription) error {
	ctx, cancel := context.WithTimeout(ctx, min(sub.Timeout, stream.ProbeInterval))
	defer cancel()
	switch reply := l.request(ctx, sub, http.MethodGet, sub.ReadyURL, http.Header{}, nil); {
	case reply.Acknowledged():
		return nil
	case reply.Code != 0:
		return fmt.Errorf("HTTP %d", reply.Code)
	case ctx.Err() != nil:
		return errors.New("it did not answer in time")
	default:
		return errors.New(secretsOf(sub).Mask(reply.Trouble))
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
		return stream.Reply{Trouble: explain(err)}
	}
	defer response.Body.Close()
	reply := stream.Reply{Code: response.StatusCode, RetryAfter: response.Header.Get("Retry-After")}
	if response.StatusCode < http.StatusOK {
		reply.Trouble = "it switched protocols" // such a body is a raw connection, which no timeout ends
	} else if reply.Body, err = io.ReadAll(io.LimitReader(response.Body, stream.ReplyLimit)); err != nil {
		reply.Trouble = fmt.Sprintf("HTTP %d, and then %s", reply.Code, explain(err))
	}
	return reply
}

func explain(err error) string {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return "the connection was closed early"
	}
	return err.Error()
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
