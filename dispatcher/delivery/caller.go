package delivery

import (
	"context"
	"errors"
	"net/http"
	"sync/atomic"
	"time"

	"andon/internal/secret"
	"andon/internal/stream"
	"andon/internal/text"
)

// caller calls one subscription's receiver. The sender and test calls share it, and take turns.
type caller struct {
	service   *Service
	transport *http.Transport
	semaphore chan struct{}
	// orphansEnded is set once no process of an earlier command can still be running.
	orphansEnded atomic.Bool
}

func (s *Service) callerFor(id int64) *caller {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.callers[id] == nil {
		s.callers[id] = &caller{service: s, transport: newTransport(), semaphore: make(chan struct{}, 1)}
	}
	return s.callers[id]
}

func (s *Service) removeCaller(id int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.callers[id].transport.CloseIdleConnections()
	delete(s.callers, id)
}

func (c *caller) acquire(ctx context.Context) (release func(), err error) {
	select {
	case c.semaphore <- struct{}{}:
		return func() { <-c.semaphore }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// call sends a batch and classifies the reply. A failure of the receiver is part of the result, and is not an error.
func (c *caller) call(ctx context.Context, b stream.Batch) (stream.Call, error) {
	if err := c.endOrphans(ctx, b.Sub); err != nil {
		return stream.Call{}, err
	}
	release, err := c.acquire(ctx)
	if err != nil {
		return stream.Call{}, err
	}
	defer release()

	started := time.Now()
	reply, secrets := c.exchange(ctx, b)
	if ctx.Err() != nil && !reply.Acknowledged() {
		return stream.Call{}, ctx.Err()
	}
	return stream.NewCall(b, reply, secrets, started, time.Now()), nil
}

// exchange sends a batch, and returns the reply with the secrets that must be masked in it.
func (c *caller) exchange(ctx context.Context, b stream.Batch) (stream.Reply, secret.Set) {
	if b.NeedsReadyCheck() {
		if probed := c.probe(ctx, b.Sub); probed.NotReady {
			return probed, nil
		}
	}
	timed, cancel := context.WithTimeout(ctx, b.Sub.Timeout)
	defer cancel()
	reply, secrets := c.send(timed, b)
	if reply.Pause > 0 {
		c.service.pacer.pause(b.Sub, reply.Pause)
	}
	if reply.Acknowledged() {
		return reply, secrets
	}
	if reply.Failure != "" && errors.Is(timed.Err(), context.DeadlineExceeded) {
		reply.TimedOut = true
		reply.Failure = "timed out after " + text.ExactDuration(b.Sub.Timeout)
		reply.MayQuoteReply = false
	}
	if b.Sub.ReadyURL != "" {
		reply.NotReady = c.probe(ctx, b.Sub).NotReady
	}
	return reply, secrets
}

func (c *caller) send(ctx context.Context, b stream.Batch) (stream.Reply, secret.Set) {
	policy := c.service.store.Policy()
	switch {
	case b.Sub.IsMail():
		return c.service.sendMail(ctx, b)
	case b.Sub.Receiver != "":
		return c.runCommand(ctx, b.Sub, encode(b, policy.ServerURL).body)
	default:
		return c.post(ctx, b, encode(b, policy.ServerURL)), secretsOf(b.Sub, policy.WebhookProxy)
	}
}
