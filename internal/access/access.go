// Package access says who a caller is, and what their role lets them do.
package access

import (
	"context"

	"andon/internal/fault"
	"andon/internal/limit"
)

// Role is what a token may do.
type Role string

// The roles.
const (
	Viewer   Role = "viewer"
	Emitter  Role = "emitter"
	Operator Role = "operator"
)

// ParseRole reads a role in any letter case.
func ParseRole(s string) (Role, error) {
	return limit.OneOf("role", s, []Role{Viewer, Emitter, Operator})
}

// Permission is what a request asks of a role.
type Permission string

// The needs.
const (
	Read    Permission = "read"
	Emit    Permission = "append events"
	Operate Permission = "do this"
)

// Caller is a named token, or a browser that is signed in with one. Its name is the actor of what it does.
type Caller struct {
	Name string
	Role Role
}

// Check refuses what the caller's role does not allow.
func (c Caller) Check(need Permission) error {
	if c.Role == Operator || (c.Role == Viewer && need == Read) || (c.Role == Emitter && need == Emit) {
		return nil
	}
	return fault.New(fault.Forbidden, "the token %s has the role %s, which may not %s: use an operator's", c.Name, c.Role, need)
}

type callerKey struct{}

// WithCaller names the caller that ctx belongs to.
func WithCaller(ctx context.Context, c Caller) context.Context {
	return context.WithValue(ctx, callerKey{}, c)
}

// CallerOf returns that caller. The server's own work has none.
func CallerOf(ctx context.Context) Caller {
	c, _ := ctx.Value(callerKey{}).(Caller)
	return c
}

// IsViewer reports whether ctx belongs to a viewer, who gets no buttons and none of a receiver's secrets.
func IsViewer(ctx context.Context) bool {
	return CallerOf(ctx).Role == Viewer
}
