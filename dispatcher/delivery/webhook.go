package delivery

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/base64"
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

// newTransport ignores the proxy variables of the environment, which may be meant for the workers.
// The transport is used without an http.Client, so it follows no redirect and puts no URL in an error.
func newTransport() *http.Transport {
	return &http.Transport{
		DialContext:            (&net.Dialer{Control: refuseMetadata}).DialContext,
		Proxy:                  chosenProxy,
		OnProxyConnectResponse: checkTunnel,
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
		return errForbiddenAddress
	}
	return nil
}

func (c *caller) post(ctx context.Context, b stream.Batch, m message) stream.Reply {
	if err := sign(m.header, b, m.body); err != nil {
		return stream.Reply{Failure: err.Error()}
	}
	return c.request(ctx, b.Sub, http.MethodPost, m)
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
	reply := c.request(ctx, sub, http.MethodGet, message{url: sub.ReadyURL, header: http.Header{}})
	switch {
	case reply.Acknowledged():
		return reply
	case reply.Code != 0:
		return stream.Reply{NotReady: true, Failure: fmt.Sprint(prefix, "HTTP ", reply.Code)}
	case ctx.Err() != nil:
		return stream.Reply{NotReady: true, Failure: prefix + "it did not answer in time"}
	default:
		masked := secretsOf(sub, c.service.store.Policy().WebhookProxy).Mask(reply.Failure)
		return stream.Reply{NotReady: true, Failure: prefix + masked, MayQuoteReply: reply.MayQuoteReply}
	}
}

func newRequest(ctx context.Context, sub stream.Subscription, method string, m message) (*http.Request, error) {
	request, err := http.NewRequestWithContext(ctx, method, m.url, bytes.NewReader(m.body))
	if err != nil {
		return nil, err
	}
	request.Header = m.header
	request.Header.Set("User-Agent", "Andon")
	if user := request.URL.User; user != nil {
		password, _ := user.Password()
		request.SetBasicAuth(user.Username(), password)
	}
	// The subscription's headers may hold credentials, so a ready_url on another server does not get them.
	if sub.SharesHeadersWith(m.url) {
		for name, value := range sub.Headers {
			request.Header.Set(name, value)
		}
	}
	return request, nil
}

func (c *caller) request(ctx context.Context, sub stream.Subscription, method string, m message) stream.Reply {
	request, err := newRequest(ctx, sub, method, m)
	if err != nil {
		return stream.Reply{Failure: "the address cannot be called"}
	}
	proxy, err := c.service.proxyFor(ctx, request.URL.Hostname())
	if err != nil {
		return stream.Reply{Failure: err.Error()}
	}
	response, err := c.transport.RoundTrip(request.WithContext(withProxy(ctx, proxy)))
	if err != nil {
		return stream.Reply{Failure: describeError(err), MayQuoteReply: mayQuoteReply(err)}
	}
	defer response.Body.Close()
	retryAfter := response.Header.Get("Retry-After")
	if proxy != nil && request.URL.Scheme == "http" && isProxysOwn(response) {
		return stream.Reply{Failure: proxyRefusal(response.StatusCode).Error(), RetryAfter: retryAfter}
	}
	reply := stream.Reply{Code: response.StatusCode, RetryAfter: retryAfter}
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
	reply.Pause = requestedPause(sub, response.Header, reply)
	return reply
}

func describeError(err error) string {
	if closedEarly(err) {
		return "the connection was closed early"
	}
	if failed, ok := errors.AsType[*net.OpError](err); ok && failed.Op == "proxyconnect" {
		return "the proxy cannot be reached: " + failed.Err.Error()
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
	_, proxy := errors.AsType[proxyRefusal](err)
	return !network && !certificate && !notTLS && !proxy && !closedEarly(err)
}

// secretsOf lists the secrets that a receiver might echo in an error. Many echo the path that they were called on.
func secretsOf(sub stream.Subscription, proxy *url.URL) secret.Set {
	values := append(credentialsIn(proxy), sub.Secret)
	for _, old := range sub.OldSecrets {
		values = append(values, old.Secret)
	}
	for _, value := range sub.Headers {
		token := value[strings.LastIndexByte(value, ' ')+1:] // This drops a scheme such as "Bearer".
		values = append(values, value, token)
	}
	for _, address := range []string{sub.URL, sub.ReadyURL} {
		if u, err := url.Parse(address); err == nil {
			values = append(values, credentialsIn(u)...)
			values = append(values, u.RequestURI(), u.Path, u.RawQuery)
			values = append(values, strings.Split(u.Path+"/"+u.EscapedPath(), "/")...)
			for _, parameter := range u.Query() {
				values = append(values, parameter...)
			}
		}
	}
	return secret.NewSet(values...)
}

// credentialsIn lists the forms in which a server might echo the password in an address, which may be nil.
func credentialsIn(u *url.URL) []string {
	if u == nil || u.User == nil {
		return nil
	}
	password, _ := u.User.Password()
	pair := u.User.Username() + ":" + password
	return []string{password, pair, base64.StdEncoding.EncodeToString([]byte(pair))}
}
