package delivery

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"sync/atomic"
	"time"

	"andon/internal/secret"
	"andon/internal/stream"
	"andon/internal/text"
	"andon/internal/wire"
)

// line is the way to one subscription's receiver. It carries one call at a time.
type line struct {
	service   *Service
	transport *http.Transport
	busy      chan struct{}
	cleared   atomic.Bool // of the commands that an earlier server left
}

func (s *Service) lineTo(id int64) *line {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.lines[id] == nil {
		s.lines[id] = &line{service: s, transport: newTransport(), busy: make(chan struct{}, 1)}
	}
	return s.lines[id]
}

func (s *Service) hangUp(id int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.lines[id].transport.CloseIdleConnections()
	delete(s.lines, id)
}

func (l *line) take(ctx context.Context) (release func(), err error) {
	select {
	case l.busy <- struct{}{}:
		return func() { <-l.busy }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// call sends a batch and judges the reply. It fails only if ctx has ended, which says nothing of the receiver.
func (l *line) call(ctx context.Context, b stream.Batch) (stream.Call, error) {
	if err := l.clearLeftovers(ctx, b.Sub); err != nil {
		return stream.Call{}, err
	}
	release, err := l.take(ctx)
	if err != nil {
		return stream.Call{}, err
	}
	defer release()

	started := time.Now()
	reply, secrets := l.exchange(ctx, b)
	if ctx.Err() != nil && !reply.Acknowledged() {
		return stream.Call{}, ctx.Err()
	}
	return stream.NewCall(b, reply, secrets, started, time.Now()), nil
}

// exchange returns the reply, and the secrets that it may echo.
func (l *line) exchange(ctx context.Context, b stream.Batch) (reply stream.Reply, secrets secret.Set) {
	if b.NeedsProbe() {
		if probed := l.probe(ctx, b.Sub); probed.NotReady {
			return probed, nil
		}
	}
	timed, cancel := context.WithTimeout(ctx, b.Sub.Timeout)
	defer cancel()
	body, mediaType := encode(b, l.service.store.Policy().ServerURL)
	if b.Sub.Receiver != "" {
		reply, secrets = l.run(timed, b.Sub, body)
	} else {
		reply, secrets = l.post(timed, b, body, mediaType), secretsOf(b.Sub)
	}
	if reply.Acknowledged() {
		return reply, secrets
	}
	if reply.Trouble != "" && errors.Is(timed.Err(), context.DeadlineExceeded) {
		reply.TimedOut, reply.Trouble = true, "timed out after "+text.ExactDuration(b.Sub.Timeout)
		reply.Malformed = false
	}
	reply.NotReady = b.Sub.ReadyURL != "" && l.probe(ctx, b.Sub).NotReady
	return reply, secrets
}

func encode(b stream.Batch, server string) (body []byte, mediaType string) {
	var out bytes.Buffer
	// The errors are dropped, as each payload was checked when it was appended.
	switch b.Sub.Format {
	case stream.Text:
		return []byte(b.Text(server)), "text/plain; charset=utf-8"
	case stream.Slack:
		_ = wire.NewEncoder(&out).Encode(wire.SlackMessage{Text: b.SlackText(server)})
	default:
		_ = wire.NewEncoder(&out).Encode(wire.Delivery{Subscription: b.Sub.Name, Events: wire.List(b.Events, wire.FromEvent)})
	}
	return out.Bytes(), "application/json"
}
