// Package access says who a caller is, and what their role lets them do.
package access

import (
	"context"

	"andon/internal/fault"
	"andon/internal/limit"
)

// Role decides what a token may do.
type Role string

// The roles of a token.
const (
	Viewer   Role = "viewer"   // A viewer may only read.
	Emitter  Role = "emitter"  // An emitter may only append events.
	Operator Role = "operator" // An operator may do everything.
)

// Roles lists every role.
var Roles = []Role{Viewer, Emitter, Operator}

// ParseRole parses a role, ignoring letter case.
func ParseRole(s string) (Role, error) {
	return limit.OneOf("role", s, Roles)
}

// Permission is what a request requires of its caller. Its value completes "may not" in an error message.
type Permission string

// The permissions that a request can require.
const (
	Read    Permission = "read"
	Emit    Permission = "append events"
	Operate Permission = "do this"
)

// Caller is a named token, or a browser that is signed in with one. Events record the name as their actor.
type Caller struct {
	Name string
	Role Role
}

// Check returns an error if the caller's role lacks the permission.
func (c Caller) Check(required Permission) error {
	if c.Role == Operator || (c.Role == Viewer && required == Read) || (c.Role == Emitter && required == Emit) {
		return nil
	}
	return fault.New(fault.Forbidden,
		"the token %s has the role %s, which may not %s: use an operator's", c.Name, c.Role, required)
}

type callerKey struct{}

// WithCaller returns a context that carries the caller.
func WithCaller(ctx context.Context, c Caller) context.Context {
	return context.WithValue(ctx, callerKey{}, c)
}

// CallerOf returns the caller in ctx. For the server's own work, that is the zero value.
func CallerOf(ctx context.Context) Caller {
	c, _ := ctx.Value(callerKey{}).(Caller)
	return c
}

// IsViewer reports whether the caller in ctx is a viewer.
// A viewer is shown no controls, and nothing that could reveal a receiver's secrets.
func IsViewer(ctx context.Context) bool {
	return CallerOf(ctx).Role == Viewer
}
